;; Replies with zeros.
(module
  (memory (export "memory") 1 1)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 0))
  (func (export "hill_v1") (param i32) (result i32)
    (i32.store8 (i32.const 0) (i32.const 0))
    (i32.const 32)))
