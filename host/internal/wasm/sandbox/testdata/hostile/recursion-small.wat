;; wat2wasm: --debug-names
;; Endless recursion with an empty frame.
;; outcome: trap: stack limit reached
(module
  (memory (export "memory") 1)
  (func $down (call $down))
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (call $down)
    (i32.const 4)))
