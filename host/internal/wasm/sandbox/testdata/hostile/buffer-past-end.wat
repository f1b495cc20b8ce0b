;; Returns a buffer whose last byte is out of bounds.
;; outcome: refused: returned a bad address from ludus_buffer
(module
  (memory (export "memory") 1)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.sub (i32.const 65537) (local.get 0)))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (i32.const 4)))
