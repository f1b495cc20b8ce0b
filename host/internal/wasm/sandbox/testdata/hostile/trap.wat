;; wat2wasm: --debug-names
;; Traps two calls down.
;; outcome: trap: unreachable
(module
  (memory (export "memory") 1)
  (func $inner unreachable)
  (func $outer (call $inner))
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (call $outer)
    (i32.const 4)))
