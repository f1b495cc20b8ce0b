;; Puts terminal escapes in the reason for its trap.
;; outcome: trap: abort: \x1b[2J
(module
  (import "env" "abort" (func $abort (param i32 i32 i32 i32)))
  (memory (export "memory") 1)
  (data (i32.const 0) "\08\00\00\00\1b\00[\002\00J\00")
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (call $abort (i32.const 4) (i32.const 0) (i32.const 0) (i32.const 0))
    (i32.const 4)))
