;; Writes 1,024 iovecs that each cover its whole memory.
;; outcome: fuel: used up the fuel for one move
(module
  (import "wasi_snapshot_preview1" "fd_write" (func $fd_write (param i32 i32 i32 i32) (result i32)))
  (memory (export "memory") 1)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32) (local $at i32)
    (loop $iovecs
      (i32.store offset=8196 (local.get $at) (i32.const 65536))
      (br_if $iovecs (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 8))) (i32.const 8192))))
    (loop $again
      (drop (call $fd_write (i32.const 1) (i32.const 8192) (i32.const 1024) (i32.const 0)))
      (br $again))
    (i32.const 4)))
