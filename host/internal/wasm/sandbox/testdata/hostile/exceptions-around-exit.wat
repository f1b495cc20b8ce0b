;; wat2wasm: --enable-exceptions --debug-names
;; Tries to catch what ends an import.
;; outcome: trap: exited with code 3
(module
  (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
  (memory (export "memory") 1)
  (tag $e (param i32))
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (try (do (call $exit (i32.const 3))) (catch_all))
    (i32.const 4)))
