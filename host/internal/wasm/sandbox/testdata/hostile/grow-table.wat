;; Grows a table with no maximum until it is told -1, and replies with its size: 250,000.
;; outcome: reply: 90d00300
(module
  (memory (export "memory") 1)
  (table $t 0 funcref)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (drop (table.grow $t (ref.null func) (i32.const 0x7fffffff)))
    (loop $grow (br_if $grow (i32.ne (table.grow $t (ref.null func) (i32.const 1000)) (i32.const -1))))
    (i32.store (i32.const 1024) (table.size $t))
    (i32.const 4)))
