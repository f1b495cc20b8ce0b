;; Starts with four billion table entries.
;; outcome: refused: declares 4294967295 table entries; the limit is 250000
(module
  (memory (export "memory") 1)
  (table 0xffffffff funcref)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (i32.const 4)))
