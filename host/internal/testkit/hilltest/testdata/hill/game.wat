;; Each seat scores 1 with the chance 0.9 / (1 + 4 d²), where d is its distance from the top of the
;; hill, in ranges of x (1), y (10) and n (8). The whole reply stirs the draw, so equal dice cancel
;; no noise, and salt changes a bot's luck but not its chance.
(module
  (import "ludus" "random" (func $random (result i64)))
  (import "ludus_referee" "ask" (func $ask (param i32 i32 i32) (result i32)))
  (memory (export "memory") 1 1)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 0))

  (func $square (param $at i32) (param $best f64) (param $range f64) (result f64) (local $d f64)
    (local.tee $d (f64.div (f64.sub (f64.load (local.get $at)) (local.get $best)) (local.get $range)))
    (f64.mul (local.get $d)))

  (func $stir (param $draw i64) (param $at i32) (result i64)
    (local.set $draw (i64.mul (i64.xor (local.get $draw) (i64.load (local.get $at))) (i64.const 0x9e3779b97f4a7c15)))
    (local.set $draw (i64.mul (i64.xor (local.get $draw) (i64.shr_u (local.get $draw) (i64.const 32))) (i64.const 0x9e3779b97f4a7c15)))
    (i64.xor (local.get $draw) (i64.shr_u (local.get $draw) (i64.const 32))))

  (func $score (param $seat i32) (result f64) (local $draw i64)
    (local.set $draw (call $random))
    (i32.store8 (i32.const 0) (local.get $seat))
    (if (i32.lt_s (call $ask (local.get $seat) (i32.const 0) (i32.const 1)) (i32.const 0)) (then (return (f64.const 0))))
    (call $stir (call $stir (call $stir (call $stir (local.get $draw) (i32.const 0)) (i32.const 8)) (i32.const 16)) (i32.const 24))
    (f64.mul (f64.convert_i64_u) (f64.const 0x1p-64))
    (f64.div (f64.const 0.9) (f64.add (f64.const 1) (f64.mul (f64.const 4)
      (f64.add (call $square (i32.const 0) (f64.const 0.8) (f64.const 1))
        (f64.add (call $square (i32.const 8) (f64.const -2) (f64.const 10)) (call $square (i32.const 16) (f64.const 6) (f64.const 8)))))))
    (f64.convert_i32_u (f64.lt)))

  (func (export "ludus_play_v1") (param i32) (result i32) (local $first f64)
    (local.set $first (call $score (i32.const 0)))
    (f64.store (i32.const 8) (call $score (i32.const 1)))
    (f64.store (i32.const 0) (local.get $first))
    (i32.const 16)))
