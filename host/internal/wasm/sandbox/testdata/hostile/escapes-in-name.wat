;; Puts terminal escapes in the name of the function that traps.
;; outcome: trap: unreachable
(module
  (memory (export "memory") 1)
  (func (export "\1b[2J\0a\09.$0(") unreachable)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (call 0)
    (i32.const 4)))
