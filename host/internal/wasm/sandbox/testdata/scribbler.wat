;; Writes where its message says, in the way that it says: how, address, length.
;; The reply is empty.
(module
  (import "wasi_snapshot_preview1" "random_get" (func $random (param i32 i32) (result i32)))
  (memory (export "memory") 2 2)
  (data (i32.const 0x9000) "start")
  (data $text "a passive segment, long enough to cross from one region into the next")
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 0x83f8))
  (func (export "weakest_link_v1") (param i32) (result i32) (local $at i32) (local $length i32)
    (local.set $at (i32.load (i32.const 0x83fc)))
    (local.set $length (i32.load (i32.const 0x8400)))
    (block $done
      (block $host (block $init (block $copy (block $fill (block $lane (block $vector (block $offset (block $float (block $byte
        (br_table $byte $float $offset $vector $lane $fill $copy $init $host (i32.load (i32.const 0x83f8))))
        (i32.store8 (local.get $at) (i32.const 1)) (br $done))
        (f64.store (local.get $at) (f64.const 0.1)) (br $done))
        (i64.store offset=5000 (local.get $at) (i64.const -1)) (br $done))
        (v128.store (local.get $at) (v128.const i64x2 -1 -1)) (br $done))
        (v128.store32_lane offset=1 2 (local.get $at) (v128.const i64x2 -1 -1)) (br $done))
        (memory.fill (local.get $at) (i32.const 7) (local.get $length)) (br $done))
        (memory.copy (local.get $at) (i32.sub (i32.const 0x9005) (i32.and (local.get $length) (i32.const 0x7fff))) (i32.and (local.get $length) (i32.const 0x7fff))) (br $done))
        (memory.init $text (local.get $at) (i32.const 0) (i32.const 60)) (br $done))
      (drop (call $random (local.get $at) (local.get $length))))
    (i32.const 0)))
