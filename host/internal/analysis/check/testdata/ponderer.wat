;; Plays Water Balloon Wars. It spends a tenth of the fuel that is left in each move, and gives no reply.
(module
  (import "ludus" "fuel" (func $fuel (result i64)))
  (memory (export "memory") 1)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 0))
  (func (export "water_balloon_v1") (param i32) (result i32)
    (local $until i64)
    (local.set $until (i64.mul (i64.div_u (call $fuel) (i64.const 10)) (i64.const 9)))
    (loop $ponder (br_if $ponder (i64.gt_u (call $fuel) (local.get $until))))
    (i32.const 0)))
