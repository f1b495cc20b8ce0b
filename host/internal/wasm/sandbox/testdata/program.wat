;; wat2wasm: --debug-names
;; A program whose first read is three calls deep, with a count of its moves in a local, in a
;; global and in memory. It replies with the three as digits, unless the message's first letter
;; asks for mischief.
(module
  (import "wasi_snapshot_preview1" "fd_read" (func $fd_read (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_write" (func $fd_write (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "proc_exit" (func $proc_exit (param i32)))
  (memory (export "memory") 2)
  (global $moves (mut i32) (i32.const 48))
  (data (i32.const 64) "000\nhello\n")

  (func $write (param $address i32) (param $length i32)
    (i32.store (i32.const 0) (local.get $address))
    (i32.store (i32.const 4) (local.get $length))
    (drop (call $fd_write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 8))))

  ;; One byte at a time, up to the line's end. It returns the first.
  (func $read (result i32)
    (local $first i32)
    (loop $byte
      (i32.store (i32.const 0) (i32.const 32))
      (i32.store (i32.const 4) (i32.const 1))
      (drop (call $fd_read (i32.const 0) (i32.const 0) (i32.const 1) (i32.const 8)))
      (if (i32.eqz (local.get $first)) (then (local.set $first (i32.load8_u (i32.const 32)))))
      (br_if $byte (i32.ne (i32.load8_u (i32.const 32)) (i32.const 10))))
    (local.get $first))

  ;; Makes the engine move to a larger stack, and goes on playing there.
  (func $dive (param $depth i32)
    (if (local.get $depth)
      (then (call $dive (i32.sub (local.get $depth) (i32.const 1))))
      (else (call $write (i32.const 64) (i32.const 4)) (call $play))))

  (func $overflow (call $overflow))

  (func $play
    (local $moves i32) (local $ask i32)
    (local.set $moves (i32.const 48))
    (loop $move
      (local.set $ask (call $read))
      (local.set $moves (i32.add (local.get $moves) (i32.const 1)))
      (global.set $moves (i32.add (global.get $moves) (i32.const 1)))
      (i32.store8 (i32.const 64) (local.get $moves))
      (i32.store8 (i32.const 65) (global.get $moves))
      (i32.store8 (i32.const 66) (i32.add (i32.load8_u (i32.const 66)) (i32.const 1)))
      (if (i32.eq (local.get $ask) (i32.const 0x64 (;d;))) (then (call $dive (i32.const 900))))
      (if (i32.eq (local.get $ask) (i32.const 0x65 (;e;))) (then (call $proc_exit (i32.const 3))))
      (if (i32.eq (local.get $ask) (i32.const 0x66 (;f;)))
        (then (loop $flood (call $write (i32.const 0) (i32.const 131072)) (br $flood))))
      (if (i32.eq (local.get $ask) (i32.const 0x67 (;g;))) (then (drop (memory.grow (i32.const 20)))))
      (if (i32.eq (local.get $ask) (i32.const 0x68 (;h;))) (then (call $write (i32.const 64) (i32.const 2)) (br $move)))
      (if (i32.eq (local.get $ask) (i32.const 0x6c (;l;))) (then (call $write (i32.const 0) (i32.const 131072))))
      (br_if $move (i32.eq (local.get $ask) (i32.const 0x6e (;n;))))
      (if (i32.eq (local.get $ask) (i32.const 0x6f (;o;))) (then (call $overflow)))
      (if (i32.eq (local.get $ask) (i32.const 0x70 (;p;))) (then (call $write (i32.const 68) (i32.const 6))))
      (if (i32.eq (local.get $ask) (i32.const 0x72 (;r;))) (then (call $write (i32.const 64) (i32.const 4)) (return)))
      (if (i32.eq (local.get $ask) (i32.const 0x73 (;s;))) (then (loop $spin (br $spin))))
      (if (i32.eq (local.get $ask) (i32.const 0x74 (;t;))) (then unreachable))
      (call $write (i32.const 64) (i32.const 4))
      (br $move)))

  (func $start (export "_start")
    (call $write (i32.const 68) (i32.const 6))
    (call $play)))
