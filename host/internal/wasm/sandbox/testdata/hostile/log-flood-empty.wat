;; Logs empty lines over and over.
;; outcome: fuel: used up the fuel for one move
(module
  (import "ludus" "log" (func $log (param i32 i32)))
  (memory (export "memory") 1)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (loop $again
      (call $log (i32.const 0) (i32.const 0))
      (br $again))
    (i32.const 4)))
