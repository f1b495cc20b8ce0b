;; Draws 1 MiB of random bytes over and over.
;; outcome: fuel: used up the fuel for one move
(module
  (import "wasi_snapshot_preview1" "random_get" (func $random_get (param i32 i32) (result i32)))
  (memory (export "memory") 16)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (loop $again
      (drop (call $random_get (i32.const 0) (i32.const 0x100000)))
      (br $again))
    (i32.const 4)))
