;; wat2wasm: --enable-memory64
;; Has 64-bit addresses.
;; outcome: refused: uses 64-bit memory (memory64), which is not part of WebAssembly 2.0
(module
  (memory (export "memory") i64 1)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (i32.const 4)))
