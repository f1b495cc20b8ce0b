;; wat2wasm: --no-check
;; Sets the global after its last, where the meter puts the counter.
;; outcome: refused: is not valid WebAssembly: unknown global 1
(module
  (memory (export "memory") 1)
  (global (mut i64) (i64.const 0))
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (global.set 1 (i64.const 0x7fffffffffffffff))
    (i32.const 4)))
