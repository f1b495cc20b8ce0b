;; Two to the 60th calls, and no loop.
;; outcome: fuel: used up the fuel for one move
(module
  (memory (export "memory") 1)
  (func $split (param $depth i32)
    (br_if 0 (i32.eqz (local.get $depth)))
    (call $split (i32.sub (local.get $depth) (i32.const 1)))
    (call $split (i32.sub (local.get $depth) (i32.const 1))))
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (call $split (i32.const 60))
    (i32.const 4)))
