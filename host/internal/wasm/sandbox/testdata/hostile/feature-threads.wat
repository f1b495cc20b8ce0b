;; wat2wasm: --enable-threads
;; Has shared memory.
;; outcome: refused: uses threads (shared memory and atomics), which is not part of WebAssembly 2.0
(module
  (memory (export "memory") 1 1 shared)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (i32.const 4)))
