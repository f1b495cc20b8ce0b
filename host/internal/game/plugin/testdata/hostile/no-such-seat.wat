;; named seat 64, and the match has seats 0 to 1
(module
  (import "ludus_referee" "ask" (func $ask (param i32 i32 i32) (result i32)))
  (import "ludus_referee" "record" (func $record (param i32 i32)))
  (memory (export "memory") 1)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 0))
  (func (export "ludus_play_v1") (param i32) (result i32)
    (drop (call $ask (i32.const 64) (i32.const 2000) (i32.const 4)))
    (i32.const 16)))
