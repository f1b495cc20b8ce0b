;; wat2wasm: --debug-names
;; Logs markup and replies illegally in its first two moves, then traps in a function named in markup.
(module
  (import "ludus" "log" (func $log (param i32 i32)))
  (memory (export "memory") 1)
  (data (i32.const 0) "</script></template><img src=x onerror=alert(1)> =1+1 a|b")
  (global $moves (mut i32) (i32.const 0))
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $<img/src=x/onerror=alert`1`> (unreachable))
  (func $move (export "weakest_link_v1") (export "water_balloon_v1") (export "gladiators_v1") (param i32) (result i32)
    (if (i32.eq (global.get $moves) (i32.const 2)) (then (call $<img/src=x/onerror=alert`1`>)))
    (global.set $moves (i32.add (global.get $moves) (i32.const 1)))
    (call $log (i32.const 0) (i32.const 57))
    (i32.const 1)))
