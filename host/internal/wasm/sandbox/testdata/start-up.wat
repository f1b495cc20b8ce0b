;; Draws a number and reads the clock at start-up, and again in every move. The
;; reply is those four, then the order in which the steps of start-up ran.
(module
  (import "ludus" "random" (func $random (result i64)))
  (import "wasi_snapshot_preview1" "clock_time_get" (func $clock (param i32 i64 i32) (result i32)))
  (memory (export "memory") 1)
  (func $step (param $digit i32)
    (i32.store (i32.const 32) (i32.add (i32.mul (i32.load (i32.const 32)) (i32.const 10)) (local.get $digit))))
  (func $observe (param $at i32)
    (i64.store (local.get $at) (call $random))
    (drop (call $clock (i32.const 1) (i64.const 0) (i32.add (local.get $at) (i32.const 8)))))
  (func $start (call $step (i32.const 1)))
  (start $start)
  (func (export "_initialize") (call $step (i32.const 2)) (call $observe (i32.const 0)))
  (func (export "ludus_buffer") (param i32) (result i32) (call $step (i32.const 3)) (i32.const 0))
  (func (export "weakest_link_v1") (param i32) (result i32) (call $observe (i32.const 16)) (i32.const 36)))
