;; Traps when its smartness is 1, so in one match of nine. Otherwise it votes for itself.
(module
  (memory (export "memory") 1)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 0))
  (func (export "weakest_link_v1") (param i32) (result i32)
    (if (i32.eq (i32.load (i32.const 4)) (i32.const 1)) (then unreachable))
    (i32.store (i32.const 0) (i32.load (i32.const 4)))
    (i32.const 4)))
