;; Thinks until nearly all of the move's fuel is gone, so that fuel_per_move
;; sets what a match costs. Then it votes for whomever its thoughts end on.
(module
  (import "ludus" "fuel" (func $fuel (result i64)))
  (import "ludus" "random" (func $random (result i64)))
  (memory (export "memory") 1)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 0))
  (func (export "weakest_link_v1") (param i32) (result i32)
    (local $thought i64) (local $steps i32) (local $others i32) (local $vote i32)
    (local.set $thought (call $random))
    (loop $think
      (local.set $steps (i32.const 1000))
      (loop $step
        (local.set $thought (i64.add (i64.mul (local.get $thought) (i64.const 6364136223846793005)) (i64.const 1)))
        (br_if $step (local.tee $steps (i32.sub (local.get $steps) (i32.const 1)))))
      (br_if $think (i64.gt_s (call $fuel) (i64.const 50000))))

    (local.set $others (i32.xor (i32.load (i32.const 12)) (i32.shl (i32.const 1) (i32.load (i32.const 4)))))
    (local.set $vote (i32.wrap_i64 (i64.shr_u (local.get $thought) (i64.const 40))))
    (loop $next
      (local.set $vote (i32.rem_u (i32.add (local.get $vote) (i32.const 1)) (i32.const 10)))
      (br_if $next (i32.eqz (i32.and (local.get $others) (i32.shl (i32.const 1) (local.get $vote))))))
    (i32.store (i32.const 0) (local.get $vote))
    (i32.const 4)))
