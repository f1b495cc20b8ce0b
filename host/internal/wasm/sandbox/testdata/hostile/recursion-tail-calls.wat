;; wat2wasm: --enable-tail-call
;; Recurses through a tail call, which gives back its own frame and no other.
;; outcome: trap: stack limit reached
(module
  (memory (export "memory") 1)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $over (param i32) (result i32) (return_call $move (local.get 0)))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (i32.add (call $over (local.get 0)) (i32.const 1))))
