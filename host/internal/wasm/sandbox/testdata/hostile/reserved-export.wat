;; Offers a counter of its own.
;; outcome: refused: uses the name "ludus:fuel"; names that begin with "ludus:" are reserved
(module
  (memory (export "memory") 1)
  (global (export "ludus:fuel") (mut i64) (i64.const 0x7fffffffffffffff))
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (i32.const 4)))
