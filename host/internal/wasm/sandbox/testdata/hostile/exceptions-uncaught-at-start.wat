;; wat2wasm: --enable-exceptions --debug-names
;; Throws from its start section.
;; outcome: refused: trapped in its start section: uncaught exception, thrown in start
(module
  (memory (export "memory") 1)
  (tag $e (param i32))
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $start (throw $e (i32.const 1)))
  (start $start)
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (i32.const 4)))
