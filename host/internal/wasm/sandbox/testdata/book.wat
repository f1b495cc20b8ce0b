;; Opens the file "book" in start-up, and reads a byte. Each move replies with the next
;; byte, and with the descriptor that opening the file once more gives.
(module
  (import "wasi_snapshot_preview1" "path_open" (func $path_open (param i32 i32 i32 i32 i32 i64 i64 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_read" (func $fd_read (param i32 i32 i32 i32) (result i32)))
  (memory (export "memory") 1)
  (data (i32.const 0) "\00\04\00\00\01\00\00\00book")

  (func $open (param $answer i32)
    (drop (call $path_open (i32.const 3) (i32.const 0) (i32.const 8) (i32.const 4) (i32.const 0)
      (i64.const 2) (i64.const 0) (i32.const 0) (local.get $answer))))

  (func $next
    (drop (call $fd_read (i32.load (i32.const 16)) (i32.const 0) (i32.const 1) (i32.const 20))))

  (func (export "ludus_buffer") (param i32) (result i32)
    (call $open (i32.const 16))
    (call $next)
    (i32.const 1024))

  (func (export "weakest_link_v1") (param i32) (result i32)
    (call $next)
    (call $open (i32.const 1025))
    (i32.const 2)))
