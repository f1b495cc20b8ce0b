;; wat2wasm: --enable-tail-call
;; Two functions hand over to each other for ever, by way of a table.
;; outcome: fuel: used up the fuel for one move
(module
  (memory (export "memory") 1)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (table funcref (elem $move $other))
  (func $other (param i32) (result i32)
    (return_call_indirect (param i32) (result i32) (local.get 0) (i32.const 0)))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (return_call_indirect (param i32) (result i32) (local.get 0) (i32.const 1))))
