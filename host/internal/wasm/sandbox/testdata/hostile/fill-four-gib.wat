;; Asks for a fill that no memory could take. It is charged before it is tried.
;; outcome: fuel: used up the fuel for one move
(module
  (memory (export "memory") 1)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (memory.fill (i32.const 0) (i32.const 1) (i32.const -1))
    (i32.const 4)))
