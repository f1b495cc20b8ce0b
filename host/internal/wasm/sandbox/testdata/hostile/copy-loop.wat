;; Copies 8 MiB over and over.
;; outcome: fuel: used up the fuel for one move
(module
  (memory (export "memory") 256)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (loop $again
      (memory.copy (i32.const 0) (i32.const 0x800000) (i32.const 0x800000))
      (br $again))
    (i32.const 4)))
