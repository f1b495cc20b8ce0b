;; wat2wasm: --enable-exceptions --debug-names
;; Tries to catch the end of its stack.
;; outcome: trap: stack limit reached
(module
  (memory (export "memory") 1)
  (tag $e (param i32))
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $down (try (do (call $down)) (catch_all (call $down))))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (call $down)
    (i32.const 4)))
