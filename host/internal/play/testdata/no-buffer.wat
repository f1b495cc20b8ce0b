;; Lacks ludus_buffer.
(module
  (memory (export "memory") 1)
  (func (export "weakest_link_v1") (param i32) (result i32) (i32.const 4)))
