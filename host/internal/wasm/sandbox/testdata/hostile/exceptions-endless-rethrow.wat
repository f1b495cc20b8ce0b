;; wat2wasm: --enable-exceptions --debug-names
;; Throws through 1,000 calls, each of which catches and throws again, for ever.
;; outcome: fuel: used up the fuel for one move
(module
  (memory (export "memory") 1)
  (tag $e (param i32))
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $down (param i32)
    (if (i32.eqz (local.get 0)) (then (throw $e (i32.const 1))))
    (try (do (call $down (i32.sub (local.get 0) (i32.const 1)))) (catch_all (rethrow 0))))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (loop (try (do (call $down (i32.const 1000))) (catch_all)) (br 0))
    (i32.const 4)))
