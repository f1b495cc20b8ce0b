;; wat2wasm: --no-check
;; Exports the global after its last.
;; outcome: refused: is not valid WebAssembly: unknown global 0
(module
  (memory (export "memory") 1)
  (export "counter" (global 0))
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (i32.const 4)))
