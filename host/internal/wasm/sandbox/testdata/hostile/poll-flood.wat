;; Waits on 10,000 clocks over and over.
;; outcome: fuel: used up the fuel for one move
(module
  (import "wasi_snapshot_preview1" "poll_oneoff" (func $poll_oneoff (param i32 i32 i32 i32) (result i32)))
  (memory (export "memory") 16)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (loop $again
      (drop (call $poll_oneoff (i32.const 4096) (i32.const 0x80000) (i32.const 10000) (i32.const 0)))
      (br $again))
    (i32.const 4)))
