;; Grows to 64 MiB in every match, and dirties it all with one store for two small pages.
(module
  (memory (export "memory") 1)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 0))
  (func (export "weakest_link_v1") (param $at i32) (result i32)
    (drop (memory.grow (i32.const 1023)))
    (loop $again
      (i32.store offset=4094 (local.get $at) (i32.const -1))
      (br_if $again (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 8192))) (i32.const 0x4000000))))
    (i32.const 0)))
