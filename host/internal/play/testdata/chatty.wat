;; Logs in every move, votes for nobody in turn 0, and traps in turn 1.
(module
  (import "ludus" "log" (func $log (param i32 i32)))
  (memory (export "memory") 1)
  (data (i32.const 0) "thinking \1b[31m</script>")
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func (export "weakest_link_v1") (param i32) (result i32)
    (call $log (i32.const 0) (i32.const 23))
    (if (i32.load (i32.const 1024)) (then unreachable))
    (i32.store (i32.const 1024) (i32.const 0))
    (i32.const 4)))
