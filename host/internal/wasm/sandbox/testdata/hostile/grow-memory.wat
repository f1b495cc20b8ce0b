;; Grows until it is told -1, and replies with its pages: 1,024 in 64 MiB.
;; outcome: reply: 00040000
(module
  (memory (export "memory") 1)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (drop (memory.grow (i32.const -1)))
    (drop (memory.grow (i32.const 65535)))
    (loop $grow (br_if $grow (i32.ne (memory.grow (i32.const 1)) (i32.const -1))))
    (i32.store (i32.const 1024) (memory.size))
    (i32.const 4)))
