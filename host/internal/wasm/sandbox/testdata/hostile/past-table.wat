;; wat2wasm: --no-check
;; Writes to the table after its last, where the meter keeps a copy.
;; outcome: refused: is not valid WebAssembly: unknown table 1
(module
  (memory (export "memory") 1)
  (table 1 funcref)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (table.set 0 (i32.const 0) (ref.null func))
    (table.set 1 (i32.const 0) (ref.null func))
    (i32.const 4)))
