;; wat2wasm: --debug-names
;; Votes for itself after work of known proportions: $count runs 3,000 rounds
;; under $search, which calls itself, and 1,000 under $glance.
(module
  (memory (export "memory") 1)
  (func $count (param $rounds i32)
    (loop $again (br_if $again (local.tee $rounds (i32.sub (local.get $rounds) (i32.const 1))))))
  (func $search (param $depth i32)
    (call $count (i32.const 1000))
    (if (local.get $depth) (then (call $search (i32.sub (local.get $depth) (i32.const 1))))))
  (func $glance (call $count (i32.const 1000)))
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 0))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (call $search (i32.const 2))
    (call $glance)
    (i32.store (i32.const 0) (i32.load (i32.const 4)))
    (i32.const 4)))
