;; Fills a large table over and over.
;; outcome: fuel: used up the fuel for one move
(module
  (memory (export "memory") 1)
  (table $t 200000 funcref)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (loop $again
      (table.fill $t (i32.const 0) (ref.func $move) (i32.const 200000))
      (br $again))
    (i32.const 4)))
