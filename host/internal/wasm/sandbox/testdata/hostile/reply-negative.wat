;; Returns a negative length.
;; outcome: illegal: returned a reply length that does not fit the buffer
(module
  (memory (export "memory") 1)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (i32.const -1)))
