;; wat2wasm: --no-check
;; Branches past its outermost label, which would skip the return of its stack.
;; outcome: refused: is not valid WebAssembly: unknown label 1
(module
  (memory (export "memory") 1)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (br 1 (i32.const 4))
    (i32.const 4)))
