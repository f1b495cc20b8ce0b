;; A ludus_buffer that never ends.
;; outcome: refused: ran out of fuel in ludus_buffer
(module
  (memory (export "memory") 1)
  (func (export "ludus_buffer") (param i32) (result i32) (loop $again (br $again)) (i32.const 0))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (i32.const 4)))
