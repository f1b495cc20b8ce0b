;; Grows to 64 MiB and writes to each 4 KiB of it, in every match. It votes for itself.
(module
  (memory (export "memory") 1)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 0))
  (func (export "weakest_link_v1") (param i32) (result i32) (local $at i32)
    (if (i32.eq (memory.size) (i32.const 1))
      (then
        (drop (memory.grow (i32.const 1023)))
        (loop $touch
          (local.set $at (i32.add (local.get $at) (i32.const 4096)))
          (i32.store (local.get $at) (i32.const 1))
          (br_if $touch (i32.lt_u (local.get $at) (i32.const 0x3fff000))))))
    (i32.store (i32.const 0) (i32.load (i32.const 4)))
    (i32.const 4)))
