;; wat2wasm: --no-check
;; Calls the function after its last.
;; outcome: refused: is not valid WebAssembly: unknown function 2
(module
  (memory (export "memory") 1)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (call 2)
    (i32.const 4)))
