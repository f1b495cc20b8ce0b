;; Takes references for ever; the engine would keep an allocation for each.
;; outcome: fuel: used up the fuel for one move
(module
  (memory (export "memory") 1)
  (global $kept (mut funcref) (ref.null func))
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (loop $again
      (global.set $kept (ref.func $move))
      (br $again))
    (i32.const 4)))
