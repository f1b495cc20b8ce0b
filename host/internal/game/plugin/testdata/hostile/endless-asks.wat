;; asked more than 200,000 times in one match
(module
  (import "ludus_referee" "ask" (func $ask (param i32 i32 i32) (result i32)))
  (import "ludus_referee" "record" (func $record (param i32 i32)))
  (memory (export "memory") 1)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 0))
  (func (export "ludus_play_v1") (param i32) (result i32)
    (loop (drop (call $ask (i32.const 0) (i32.const 2000) (i32.const 4))) (br 0))
    (i32.const 16)))
