;; Overdraws in a way that only the trap after it would reveal.
;; outcome: fuel: used up the fuel for one move
(module
  (import "ludus" "fuel" (func $fuel (result i64)))
  (memory (export "memory") 1)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (loop $burn (br_if $burn (i64.gt_s (call $fuel) (i64.const 150))))
    (drop (i32.add (i32.load (i32.const 0)) (i32.load (i32.const 4))))
    (drop (i32.add (i32.load (i32.const 0)) (i32.load (i32.const 4))))
    (drop (i32.add (i32.load (i32.const 0)) (i32.load (i32.const 4))))
    (drop (i32.add (i32.load (i32.const 0)) (i32.load (i32.const 4))))
    unreachable
    (i32.const 4)))
