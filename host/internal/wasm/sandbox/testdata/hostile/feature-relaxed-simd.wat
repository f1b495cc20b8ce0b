;; wat2wasm: --enable-relaxed-simd
;; Uses an instruction whose result depends on the processor.
;; outcome: refused: uses relaxed SIMD, which is not part of WebAssembly 2.0
(module
  (memory (export "memory") 1)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (drop (f32x4.relaxed_min (v128.const i64x2 0 0) (v128.const i64x2 0 0)))
    (i32.const 4)))
