;; Votes for a random opponent as first-draw does, but skips every other number.
(module
  (import "ludus" "random" (func $random (result i64)))
  (memory (export "memory") 1)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 0))
  (func (export "weakest_link_v1") (param i32) (result i32)
    (local $vote i32)
    (loop $draw
      (drop (call $random))
      (local.set $vote (i32.wrap_i64 (i64.and (call $random) (i64.const 15))))
      (br_if $draw (i32.eq (local.get $vote) (i32.load (i32.const 4))))
      (br_if $draw (i32.eqz (i32.and (i32.load (i32.const 12)) (i32.shl (i32.const 1) (local.get $vote))))))
    (i32.store (i32.const 0) (local.get $vote))
    (i32.const 4)))
