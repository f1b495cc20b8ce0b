;; wat2wasm: --no-check
;; Puts the function after its last in a table.
;; outcome: refused: is not valid WebAssembly: unknown function 2
(module
  (memory (export "memory") 1)
  (table 1 funcref)
  (elem (i32.const 0) 2)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (i32.const 4)))
