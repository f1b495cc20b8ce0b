;; Bids 1 in the auction of docs/embedding.md.
(module
  (memory (export "memory") 1)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 0))
  (func (export "auction_v1") (param i32) (result i32)
    (i32.store8 (i32.const 0) (i32.const 1))
    (i32.const 1)))
