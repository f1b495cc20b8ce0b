;; Starts with 4 GiB.
;; outcome: refused: starts with 4096 MiB of memory; the limit is 64 MiB
(module
  (memory (export "memory") 65536)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (i32.const 4)))
