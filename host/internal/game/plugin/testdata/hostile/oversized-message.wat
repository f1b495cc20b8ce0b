;; does not fit the manifest: the message must be 4 bytes long, not 60000
(module
  (import "ludus_referee" "ask" (func $ask (param i32 i32 i32) (result i32)))
  (import "ludus_referee" "record" (func $record (param i32 i32)))
  (memory (export "memory") 1)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 0))
  (func (export "ludus_play_v1") (param i32) (result i32)
    (drop (call $ask (i32.const 0) (i32.const 2000) (i32.const 60000)))
    (i32.const 16)))
