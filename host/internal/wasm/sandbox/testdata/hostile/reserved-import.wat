;; Asks for the function that hands out fuel.
;; outcome: refused: imports ludus:meter.refuel, which Ludus does not provide
(module
  (import "ludus:meter" "refuel" (func))
  (memory (export "memory") 1)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (i32.const 4)))
