;; Returns a buffer whose end wraps around.
;; outcome: refused: returned a bad address from ludus_buffer
(module
  (memory (export "memory") 1)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const -8))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (i32.const 4)))
