;; wat2wasm: --enable-tail-call
;; Loops by a tail call with more arguments than the engine can make one with.
;; outcome: trap: stack limit reached
(module
  (memory (export "memory") 1)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $wide (param i32 i32 i32 i32 i32 i32 i32 i32) (result i32)
    (return_call $wide (local.get 1) (local.get 2) (local.get 3) (local.get 4) (local.get 5) (local.get 6) (local.get 7) (local.get 0)))
  (func (export "weakest_link_v1") (param i32) (result i32)
    (return_call $wide (i32.const 1) (i32.const 2) (i32.const 3) (i32.const 4) (i32.const 5) (i32.const 6) (i32.const 7) (i32.const 8))))
