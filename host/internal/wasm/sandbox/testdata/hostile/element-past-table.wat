;; Has an element segment that the engine would drop in silence.
;; outcome: refused: cannot start: element segment 0 does not fit its table
(module
  (memory (export "memory") 1)
  (table 1 funcref)
  (elem (i32.const 1) $move)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (i32.const 4)))
