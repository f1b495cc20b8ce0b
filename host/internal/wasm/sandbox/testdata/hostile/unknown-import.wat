;; Imports what does not exist.
;; outcome: refused: imports env.system, which Ludus does not provide
(module
  (import "env" "system" (func (param i32)))
  (memory (export "memory") 1)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (i32.const 4)))
