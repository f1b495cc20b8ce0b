;; Puts terminal escapes in the text of its refusal.
;; outcome: refused: imports \x1b[2J.\x1b]0;owned\x07, which Ludus does not provide
(module
  (import "\1b[2J" "\1b]0;owned\07" (func))
  (memory (export "memory") 1)
  (func (export "ludus_buffer") (param i32) (result i32) (i32.const 1024))
  (func $move (export "weakest_link_v1") (param i32) (result i32)
    (i32.const 4)))
