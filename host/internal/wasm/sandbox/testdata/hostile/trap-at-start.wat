;; Logs a line and traps in _initialize.
;; outcome: refused: trapped in _initialize: unreachable
(module
  (import "ludus" "log" (func $log (param i32 i32)))
  (memory (export "memory") 1)
  (data (i32.const 0) "last words")
  (func (export "_initialize") (call $log (i32.const 0) (i32.const 10)) unreachable)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (i32.const 4)))
