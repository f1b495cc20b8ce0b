;; Logs bytes whose end wraps around to 0.
;; outcome: trap: gave an import a bad pointer: 2 bytes at 0xfffffffe, in a memory of 65536
(module
  (import "ludus" "log" (func $log (param i32 i32)))
  (memory (export "memory") 1)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (call $log (i32.const -2) (i32.const 2))
    (i32.const 4)))
