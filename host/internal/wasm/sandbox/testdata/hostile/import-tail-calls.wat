;; wat2wasm: --enable-tail-call
;; Makes tail calls to an import, straight and by way of a table, and replies with the difference of its answers.
;; outcome: reply: 36000000
(module
  (import "ludus" "fuel" (func $fuel (result i64)))
  (memory (export "memory") 1)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (table funcref (elem $fuel))
  (func $straight (result i64) (return_call $fuel))
  (func $indirect (result i64) (return_call_indirect (result i64) (i32.const 0)))
  (func (export "weakest_link_v1") (param i32) (result i32)
    (i32.store (i32.const 1024) (i32.wrap_i64 (i64.sub (call $straight) (call $indirect))))
    (i32.const 4)))
