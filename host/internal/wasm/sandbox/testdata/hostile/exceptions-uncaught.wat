;; wat2wasm: --enable-exceptions --debug-names
;; Throws by way of a function that does nothing else, as C++ does, and through a handler that throws it again.
;; outcome: trap: uncaught exception, thrown in search
(module
  (memory (export "memory") 1)
  (tag $e (param i32))
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $raise (throw $e (i32.const 1)))
  (func $search (param i32) (if (local.get 0) (then (call $raise))))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (try (do (call $search (i32.const 1))) (catch_all (rethrow 0)))
    (i32.const 4)))
