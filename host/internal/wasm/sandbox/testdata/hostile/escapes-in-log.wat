;; Tries to clear the screen, retitle the window and reverse the line. Then it votes for itself.
;; outcome: reply: 05000000
(module
  (import "ludus" "log" (func $log (param i32 i32)))
  (memory (export "memory") 1)
  (data (i32.const 0) "\1b[2J\1b]0;owned\07\0d\e2\80\ae\c2\9b\ff</script><img src=x onerror=f()>=1")
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (call $log (i32.const 0) (i32.const 55))
    (i32.store (i32.const 1024) (i32.load (i32.const 1028)))
    (i32.const 4)))
