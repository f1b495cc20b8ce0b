;; Aborts with a message and a file that are out of bounds.
;; outcome: trap: abort
(module
  (import "env" "abort" (func $abort (param i32 i32 i32 i32)))
  (memory (export "memory") 1)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (call $abort (i32.const -1) (i32.const 2) (i32.const 1) (i32.const 1))
    (i32.const 4)))
