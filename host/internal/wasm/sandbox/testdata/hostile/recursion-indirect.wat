;; Endless recursion through a table.
;; outcome: trap: stack limit reached
(module
  (memory (export "memory") 1)
  (table funcref (elem $down))
  (func $down (call_indirect (i32.const 0)))
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (call $down)
    (i32.const 4)))
