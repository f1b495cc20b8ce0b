;; A Weakest Link bot with two parameters. It votes for the smartest other player if exactly one
;; of them is above 0, and otherwise for the least smart. It reads "early" in start-up, and "late"
;; only in a move after the first turn.
(module
  (import "ludus" "param" (func $param (param i32 i32 f64) (result f64)))
  (memory (export "memory") 1)
  (data (i32.const 0) "earlylate")
  (global $early (mut i32) (i32.const 0))

  (func (export "ludus_buffer") (param i32) (result i32)
    (global.set $early (f64.gt (call $param (i32.const 0) (i32.const 5) (f64.const -1.5)) (f64.const 0)))
    (i32.const 1024))

  (func (export "weakest_link_v1") (param i32) (result i32) (local $others i32) (local $late i32)
    (if (i32.load (i32.const 1024))
      (then (local.set $late (f64.gt (call $param (i32.const 5) (i32.const 4) (f64.const 0)) (f64.const 0)))))
    (local.set $others (i32.xor (i32.load (i32.const 1036)) (i32.shl (i32.const 1) (i32.load (i32.const 1028)))))
    (i32.store (i32.const 1024)
      (select (i32.sub (i32.const 31) (i32.clz (local.get $others))) (i32.ctz (local.get $others))
              (i32.xor (global.get $early) (local.get $late))))
    (i32.const 4)))
