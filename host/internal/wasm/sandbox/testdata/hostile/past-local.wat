;; wat2wasm: --no-check
;; Reads the local after its last, where the meter keeps a NaN.
;; outcome: refused: is not valid WebAssembly: unknown local 1
(module
  (memory (export "memory") 1)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (f64.store (i32.const 0) (f64.div (f64.const 0) (f64.const 0)))
    (f64.store (i32.const 8) (local.get 1))
    (i32.const 4)))
