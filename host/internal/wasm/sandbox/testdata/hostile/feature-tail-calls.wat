;; wat2wasm: --enable-tail-call
;; Loops by a tail call.
;; outcome: fuel: used up the fuel for one move
(module
  (memory (export "memory") 1)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (return_call $move (local.get 0))
    (i32.const 4)))
