;; The slowest uses of fuel that we could find, one to a move function. Each runs
;; until its fuel is gone. Memory is 64 MiB, and start-up links its cache lines
;; into one cycle that no prefetcher can follow.
(module
  (type $nothing (func))
  (memory (export "memory") 1024 1024)
  (table $functions 131072 131072 funcref)
  (elem $four func $a $b $c $d)
  (data $some "0123456789abcdef")
  (global $sink (mut i32) (i32.const 0))
  (func $a) (func $b) (func $c) (func $d)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 0))

  (func (export "_initialize") (local $n i32) (local $next i32)
    (loop $link
      (local.set $next (i32.and (i32.add (i32.mul (local.get $n) (i32.const 1664525)) (i32.const 1013904223)) (i32.const 0xfffff)))
      (i32.store offset=32 (i32.shl (local.get $n) (i32.const 6)) (i32.shl (local.get $next) (i32.const 6)))
      (table.init $functions $four
        (i32.and (local.get $n) (i32.const 131071)) (i32.shr_u (local.get $next) (i32.const 18)) (i32.const 1))
      (br_if $link (local.tee $n (local.get $next)))))

  ;; The yardstick: a counted sum.
  (func (export "plain") (param $n i32) (result i32) (local $sum i32)
    (loop $again
      (local.set $sum (i32.add (local.get $sum) (i32.xor (local.get $n) (i32.const 5))))
      (br_if $again (local.tee $n (i32.add (local.get $n) (i32.const 1))))
      (global.set $sink (local.get $sum))
      (br $again))
    (local.get $n))

  ;; Every load waits for the last, and misses.
  (func (export "load-miss") (param $n i32) (result i32)
    (local.set $n (global.get $sink))
    (loop $again
      local.get $n
      i32.load offset=32 i32.load offset=32 i32.load offset=32 i32.load offset=32
      i32.load offset=32 i32.load offset=32 i32.load offset=32 i32.load offset=32
      i32.load offset=32 i32.load offset=32 i32.load offset=32 i32.load offset=32
      i32.load offset=32 i32.load offset=32 i32.load offset=32 i32.load offset=32
      local.tee $n
      global.set $sink
      (br $again))
    (local.get $n))

  ;; Loads near each other, which table 2 takes to overlap. They cover ten cache lines in two pages.
  (func (export "loads-nearby") (param $n i32) (result i32) (local $at i32)
    (local.set $n (global.get $sink))
    (loop $again
      (local.set $at (i32.and (i32.shr_u (local.get $n) (i32.const 6)) (i32.const 0x3ffe000)))
      (i32.mul (local.get $n) (i32.const 1664525))
      (i32.add (i32.load offset=0xffe (local.get $at)))
      (i32.add (i32.load offset=0xf3e (local.get $at)))
      (i32.add (i32.load offset=0xfbe (local.get $at)))
      (i32.add (i32.load offset=0x107e (local.get $at)))
      (i32.add (i32.load offset=0x10fe (local.get $at)))
      (global.set $sink (local.tee $n (i32.add (i32.const 1013904223))))
      (br $again))
    (local.get $n))

  ;; A chain whose links go by way of table 2's cheap loads. Only one load in each is at the full price.
  (func (export "loads-again") (param $n i32) (result i32)
    (local.set $n (global.get $sink))
    (loop $again
      (i32.load (local.get $n))
      (local.set $n (i32.load offset=32 (local.get $n)))
      (i32.load (local.get $n))
      (local.set $n (i32.load offset=32 (local.get $n)))
      (i32.load (local.get $n))
      (local.set $n (i32.load offset=32 (local.get $n)))
      (i32.load (local.get $n))
      (local.set $n (i32.load offset=32 (local.get $n)))
      (global.set $sink (local.get $n))
      (br $again))
    (local.get $n))

  ;; Stores that each straddle two pages.
  (func (export "store-miss") (param $n i32) (result i32) (local $at i32)
    (loop $again
      (local.set $n (i32.add (i32.mul (local.get $n) (i32.const 1664525)) (i32.const 1013904223)))
      (local.set $at (i32.and (i32.shr_u (local.get $n) (i32.const 6)) (i32.const 0x1fff000)))
      (i64.store offset=0xffc (local.get $at) (i64.const 0))
      (i64.store offset=0x3ffffc (local.get $at) (i64.const 0))
      (i64.store offset=0x7feffc (local.get $at) (i64.const 0))
      (i64.store offset=0xbfdffc (local.get $at) (i64.const 0))
      (i64.store offset=0xffcffc (local.get $at) (i64.const 0))
      (i64.store offset=0x13fbffc (local.get $at) (i64.const 0))
      (i64.store offset=0x17faffc (local.get $at) (i64.const 0))
      (i64.store offset=0x1bf9ffc (local.get $at) (i64.const 0))
      (br $again))
    (local.get $n))

  ;; Products that stay denormal.
  (func (export "denormal-multiply") (param $n i32) (result i32) (local $x f64) (local $y f64)
    (local.set $x (f64.const 1e-310))
    (local.set $y (f64.const 1.0000000001))
    (loop $again
      local.get $x
      local.get $y f64.mul local.get $y f64.mul local.get $y f64.mul local.get $y f64.mul
      local.get $y f64.mul local.get $y f64.mul local.get $y f64.mul local.get $y f64.mul
      local.set $x
      (br_if $again (i32.eqz (local.get $n))))
    (f64.store (i32.const 0) (local.get $x))
    (local.get $n))

  ;; Quotients that stay denormal, in two lanes.
  (func (export "denormal-divide") (param $n i32) (result i32) (local $x v128) (local $y v128)
    (local.set $x (v128.const f64x2 1e-310 1e-311))
    (local.set $y (v128.const f64x2 1.0000000001 0.9999999999))
    (loop $again
      local.get $x
      local.get $y f64x2.div local.get $y f64x2.div local.get $y f64x2.div local.get $y f64x2.div
      local.get $y f64x2.div local.get $y f64x2.div local.get $y f64x2.div local.get $y f64x2.div
      local.set $x
      (br_if $again (i32.eqz (local.get $n))))
    (v128.store (i32.const 0) (local.get $x))
    (local.get $n))

  ;; Roots of a number that is not round.
  (func (export "square-root") (param $n i32) (result i32) (local $x f64) (local $y f64)
    (local.set $x (f64.const 3))
    (local.set $y (f64.const 0.7))
    (loop $again
      local.get $x
      f64.sqrt f64.sqrt f64.sqrt f64.sqrt f64.sqrt f64.sqrt f64.sqrt f64.sqrt
      local.get $y f64.add
      local.set $x
      (br_if $again (i32.eqz (local.get $n))))
    (f64.store (i32.const 0) (local.get $x))
    (local.get $n))

  ;; 64-bit division.
  (func (export "divide") (param $n i32) (result i32) (local $x i64) (local $y i64)
    (local.set $x (i64.const 0x7123456789abcdef))
    (local.set $y (i64.const 1))
    (loop $again
      local.get $x
      local.get $y i64.div_s local.get $y i64.div_s local.get $y i64.div_s local.get $y i64.div_s
      local.get $y i64.div_s local.get $y i64.div_s local.get $y i64.div_s local.get $y i64.div_s
      local.set $x
      (br_if $again (i32.eqz (local.get $n))))
    (i64.store (i32.const 0) (local.get $x))
    (local.get $n))

  ;; Conversions that the processor has no one instruction for.
  (func (export "convert") (param $n i32) (result i32) (local $x v128) (local $y v128)
    (local.set $x (v128.const f32x4 1e9 3e9 -1 5))
    (local.set $y (v128.const i64x2 0 0))
    (loop $again
      local.get $x
      i32x4.trunc_sat_f32x4_u f32x4.convert_i32x4_u i32x4.trunc_sat_f32x4_u f32x4.convert_i32x4_u
      i32x4.trunc_sat_f32x4_u f32x4.convert_i32x4_u i32x4.trunc_sat_f32x4_u f32x4.convert_i32x4_u
      i8x16.popcnt i8x16.popcnt i8x16.popcnt i8x16.popcnt
      local.set $x
      (br_if $again (i32.eqz (local.get $n))))
    (v128.store (i32.const 0) (local.get $x))
    (local.get $n))

  ;; Branches on random bits.
  (func (export "branch-miss") (param $n i32) (result i32)
    (loop $again
      (local.set $n (i32.add (i32.mul (local.get $n) (i32.const 1664525)) (i32.const 1013904223)))
      (if (i32.and (local.get $n) (i32.const 0x80000000)) (then (global.set $sink (local.get $n))))
      (if (i32.and (local.get $n) (i32.const 0x40000000)) (then (global.set $sink (local.get $n))))
      (if (i32.and (local.get $n) (i32.const 0x20000000)) (then (global.set $sink (local.get $n))))
      (if (i32.and (local.get $n) (i32.const 0x10000000)) (then (global.set $sink (local.get $n))))
      (if (i32.and (local.get $n) (i32.const 0x8000000)) (then (global.set $sink (local.get $n))))
      (if (i32.and (local.get $n) (i32.const 0x4000000)) (then (global.set $sink (local.get $n))))
      (br $again))
    (local.get $n))

  ;; A jump to a random place.
  (func (export "branch-table") (param $n i32) (result i32)
    (loop $again
      (local.set $n (i32.add (i32.mul (local.get $n) (i32.const 1664525)) (i32.const 1013904223)))
      (block (block (block (block (br_table 0 1 2 3 (i32.shr_u (local.get $n) (i32.const 30))))
        (br $again)) (br $again)) (br $again))
      (br $again))
    (local.get $n))

  ;; Calls from random places in a large table.
  (func (export "call-indirect") (param $n i32) (result i32)
    (loop $again
      (local.set $n (i32.add (i32.mul (local.get $n) (i32.const 1664525)) (i32.const 1013904223)))
      (call_indirect $functions (type $nothing) (i32.shr_u (local.get $n) (i32.const 15)))
      (br $again))
    (local.get $n))

  ;; Short copies between random places.
  (func (export "copy-miss") (param $n i32) (result i32)
    (loop $again
      (local.set $n (i32.add (i32.mul (local.get $n) (i32.const 1664525)) (i32.const 1013904223)))
      (memory.copy (i32.shr_u (local.get $n) (i32.const 7)) (i32.and (local.get $n) (i32.const 0x1ffffff)) (i32.const 7))
      (br $again))
    (local.get $n))

  ;; Short fills of random places.
  (func (export "fill-miss") (param $n i32) (result i32)
    (loop $again
      (local.set $n (i32.add (i32.mul (local.get $n) (i32.const 1664525)) (i32.const 1013904223)))
      (memory.fill (i32.shr_u (local.get $n) (i32.const 7)) (local.get $n) (i32.const 7))
      (br $again))
    (local.get $n))

  ;; Short copies from a segment to random places.
  (func (export "init-miss") (param $n i32) (result i32)
    (loop $again
      (local.set $n (i32.add (i32.mul (local.get $n) (i32.const 1664525)) (i32.const 1013904223)))
      (memory.init $some (i32.shr_u (local.get $n) (i32.const 7)) (i32.const 0) (i32.const 7))
      (br $again))
    (local.get $n))

  ;; Moves a whole table along by one.
  (func (export "table-copy") (param $n i32) (result i32)
    (loop $again
      (table.copy $functions $functions (i32.const 1) (i32.const 0) (i32.const 131071))
      (br $again))
    (local.get $n))

  ;; Growth that fails, and growth by nothing.
  (func (export "grow-in-vain") (param $n i32) (result i32)
    (loop $again
      (drop (memory.grow (i32.const 1)))
      (drop (memory.grow (i32.const 0)))
      (drop (table.grow $functions (ref.null func) (i32.const 0)))
      (br $again))
    (local.get $n)))
