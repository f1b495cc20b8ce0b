;; Votes for itself at Weakest Link, and stays where it is at Gladiators.
(module
  (memory (export "memory") 1)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 0))
  (func (export "weakest_link_v1") (param i32) (result i32)
    (i32.store (i32.const 0) (i32.load (i32.const 4)))
    (i32.const 4))
  (func (export "gladiators_v1") (param i32) (result i32)
    (i32.store (i32.const 0) (i32.const 0))
    (i32.const 4)))
