;; Plays Weakest Link in league with its copies. Its first two votes are a sign. After
;; them it spares whoever gave the sign, and votes against the smartest of the rest.
;; The message is at 0: the turn, its smartness at 4, who is in at 12, and the votes at 16.
(module
  (memory (export "memory") 1)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 0))

  (func $only (param $player i32) (result i32) (i32.shl (i32.const 1) (local.get $player)))

  (func $vote (param $turn i32) (param $player i32) (result i32)
    (i32.load8_u offset=15 (i32.add (i32.mul (local.get $turn) (i32.const 9)) (local.get $player))))

  ;; The next player in turn 0, and the fourth next in turn 1. That one may have left, and then the sign is the one after.
  (func $sign (param $turn i32) (param $player i32) (param $hasLeft i32) (result i32)
    (i32.add (i32.const 1) (i32.rem_u
      (i32.add (i32.add (local.get $player) (local.get $hasLeft)) (i32.mul (local.get $turn) (i32.const 3))) (i32.const 9))))

  (func $gaveSigns (param $player i32) (result i32)
    (i32.and
      (i32.eq (call $vote (i32.const 0) (local.get $player)) (call $sign (i32.const 0) (local.get $player) (i32.const 0)))
      (i32.eq (call $vote (i32.const 1) (local.get $player))
        (call $sign (i32.const 1) (local.get $player)
          (i32.eqz (call $vote (i32.const 1) (call $sign (i32.const 1) (local.get $player) (i32.const 0))))))))

  (func $choose (param $turn i32) (param $me i32) (param $others i32) (result i32) (local $player i32)
    (if (i32.lt_u (local.get $turn) (i32.const 2))
      (then (return (call $sign (local.get $turn) (local.get $me)
        (i32.eqz (i32.and (local.get $others) (call $only (call $sign (local.get $turn) (local.get $me) (i32.const 0)))))))))
    (local.set $player (i32.const 9))
    (loop $down
      (if (i32.and (local.get $others) (call $only (local.get $player)))
        (then (if (i32.eqz (call $gaveSigns (local.get $player))) (then (return (local.get $player))))))
      (br_if $down (local.tee $player (i32.sub (local.get $player) (i32.const 1)))))
    (i32.ctz (local.get $others)))

  (func (export "weakest_link_v1") (param i32) (result i32)
    (i32.store (i32.const 0) (call $choose (i32.load (i32.const 0)) (i32.load (i32.const 4))
      (i32.xor (i32.load (i32.const 12)) (call $only (i32.load (i32.const 4))))))
    (i32.const 4)))
