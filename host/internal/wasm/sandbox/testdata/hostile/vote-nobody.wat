;; Votes for a player who does not exist, which only the game can tell.
;; outcome: reply: 00000000
(module
  (memory (export "memory") 1)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (i32.store (i32.const 1024) (i32.const 0))
    (i32.const 4)))
