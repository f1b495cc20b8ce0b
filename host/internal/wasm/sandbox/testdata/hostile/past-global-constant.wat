;; wat2wasm: --no-check
;; Starts a global from one that does not exist yet.
;; outcome: refused: is not valid WebAssembly: unknown global 1
(module
  (memory (export "memory") 1)
  (global i64 (global.get 1))
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (i32.const 4)))
