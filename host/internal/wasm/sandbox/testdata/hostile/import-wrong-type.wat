;; Imports a real function under another type.
;; outcome: refused: imports ludus.random as () -> i32; it must be () -> i64
(module
  (import "ludus" "random" (func (result i32)))
  (memory (export "memory") 1)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (i32.const 4)))
