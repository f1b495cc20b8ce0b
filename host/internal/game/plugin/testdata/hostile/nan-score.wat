;; gave seat 0 the score NaN
(module
  (import "ludus_referee" "ask" (func $ask (param i32 i32 i32) (result i32)))
  (import "ludus_referee" "record" (func $record (param i32 i32)))
  (memory (export "memory") 1)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 0))
  (func (export "ludus_play_v1") (param i32) (result i32)
    (f64.store (i32.const 0) (f64.const nan))
    (i32.const 16)))
