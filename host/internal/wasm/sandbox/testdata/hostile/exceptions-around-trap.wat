;; wat2wasm: --enable-exceptions --debug-names
;; Tries to catch a trap.
;; outcome: trap: integer divide by zero
(module
  (memory (export "memory") 1)
  (tag $e (param i32))
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (try (do (drop (i32.div_u (i32.const 1) (i32.const 0)))) (catch_all))
    (i32.const 4)))
