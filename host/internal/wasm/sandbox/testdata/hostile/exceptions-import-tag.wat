;; wat2wasm: --enable-exceptions --debug-names
;; Imports a tag.
;; outcome: refused: imports env.__cpp_exception, which is not a function
(module
  (import "env" "__cpp_exception" (tag (param i32)))
  (memory (export "memory") 1)
  (tag $e (param i32))
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (i32.const 4)))
