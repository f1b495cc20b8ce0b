;; Imports a global.
;; outcome: refused: imports ludus.fuel, which is not a function
(module
  (import "ludus" "fuel" (global (mut i64)))
  (memory (export "memory") 1)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (i32.const 4)))
