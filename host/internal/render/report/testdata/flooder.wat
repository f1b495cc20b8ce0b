;; Logs twice what a match keeps, in its first move, in random characters that hardly compress.
(module
  (import "ludus" "log" (func $log (param i32 i32)))
  (import "ludus" "random" (func $random (result i64)))
  (memory (export "memory") 1)
  (global $written (mut i32) (i32.const 0))
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func (export "weakest_link_v1") (export "water_balloon_v1") (export "gladiators_v1") (param i32) (result i32)
    (block $done
      (loop $more
        (br_if $done (i32.ge_u (global.get $written) (i32.const 131072)))
        ;; Eight characters from "0" to "o".
        (i64.store (i32.and (global.get $written) (i32.const 255))
          (i64.add (i64.and (call $random) (i64.const 0x3f3f3f3f3f3f3f3f)) (i64.const 0x3030303030303030)))
        (global.set $written (i32.add (global.get $written) (i32.const 8)))
        (if (i32.eqz (i32.and (global.get $written) (i32.const 255)))
          (then (call $log (i32.const 0) (i32.const 256))))
        (br $more)))
    (i32.const 0)))
