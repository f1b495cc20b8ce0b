;; wat2wasm: --debug-names
;; Does what its message says: go round a loop this many times, at the bottom
;; of this many calls. It keeps the depth that it reached at address 0.
(module
  (memory (export "memory") 1)
  (func $spin (param $rounds i32)
    (loop $again
      (br_if $again (i32.gt_s (local.tee $rounds (i32.sub (local.get $rounds) (i32.const 1))) (i32.const 0)))))
  (func $descend (param $calls i32)
    (i32.store (i32.const 0) (i32.add (i32.load (i32.const 0)) (i32.const 1)))
    (if (i32.gt_u (local.get $calls) (i32.const 1))
      (then (call $descend (i32.sub (local.get $calls) (i32.const 1))))
      (else (call $spin (i32.load (i32.const 1024))))))
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (call $descend (i32.load (i32.const 1028)))
    (i32.const 0)))
