;; used up the 2,000,000,000 fuel that it has between two asks
(module
  (import "ludus_referee" "ask" (func $ask (param i32 i32 i32) (result i32)))
  (import "ludus_referee" "record" (func $record (param i32 i32)))
  (memory (export "memory") 1)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 0))
  (func (export "ludus_play_v1") (param i32) (result i32)
    (loop (call $record (i32.const 2000) (i32.const 0)) (br 0))
    (i32.const 16)))
