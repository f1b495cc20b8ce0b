;; Is a program with a main function.
;; outcome: refused: is built as a command
(module
  (memory (export "memory") 1)
  (func (export "_start"))
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (i32.const 4)))
