;; wat2wasm: --enable-multi-memory
;; Has a second memory.
;; outcome: refused: uses multiple memories, which is not part of WebAssembly 2.0
(module
  (memory (export "memory") 1)
  (memory 1)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (i32.const 4)))
