;; A bot that is dear to host. Start-up grows its memory to 20 MiB, fills it with
;; one random cycle through all its cache lines, and follows that cycle until
;; its fuel is nearly gone. So fuel_at_start says how slow a starter it is.
;; A move follows the cycle for a few steps, and votes for the smartest other player.
(module
  (import "ludus" "fuel" (func $fuel (result i64)))
  (memory (export "memory") 1)
  (global $table i32 (i32.const 0x10000))
  (global $lines i32 (i32.const 327680))
  (global $at (mut i32) (i32.const 0x10000))

  (func $line (param $number i32) (result i32)
    (i32.add (global.get $table) (i32.shl (local.get $number) (i32.const 6))))

  (func $follow (param $steps i32)
    (loop $step
      (global.set $at (i32.load (global.get $at)))
      (br_if $step (local.tee $steps (i32.sub (local.get $steps) (i32.const 1))))))

  (func (export "_initialize") (local $i i32) (local $new i32) (local $old i32) (local $random i64)
    (drop (memory.grow (i32.const 320)))
    (i32.store (global.get $table) (global.get $table))
    ;; Each new line joins the cycle after a random one of those before it.
    (loop $join
      (local.set $i (i32.add (local.get $i) (i32.const 1)))
      (local.set $random (i64.add (i64.mul (local.get $random) (i64.const 6364136223846793005)) (i64.const 1)))
      (local.set $old (call $line (i32.rem_u (i32.wrap_i64 (i64.shr_u (local.get $random) (i64.const 33))) (local.get $i))))
      (local.set $new (call $line (local.get $i)))
      (i32.store (local.get $new) (i32.load (local.get $old)))
      (i32.store (local.get $old) (local.get $new))
      (br_if $join (i32.lt_u (local.get $i) (i32.sub (global.get $lines) (i32.const 1)))))
    (loop $burn
      (call $follow (i32.const 256))
      (br_if $burn (i64.gt_s (call $fuel) (i64.const 100000)))))

  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 0))
  (func (export "weakest_link_v1") (param i32) (result i32)
    (call $follow (i32.const 4))
    (i32.store (i32.const 0)
      (i32.sub (i32.const 31) (i32.clz (i32.xor (i32.load (i32.const 12)) (i32.shl (i32.const 1) (i32.load (i32.const 4)))))))
    (i32.const 4)))
