;; A guest that misbehaves on demand. The first byte of the request says how:
;;
;;   l  loops for ever               t  traps
;;   p  panics at "unruly.rs:1:1"    s  overflows the stack
;;   w  replies outside its memory   c  replies with the count of this instance's calls
;;   h  traps, and hangs when it is asked where
;;   g  grows its memory to the number of 64 KiB pages in the next four bytes
;;
;; Any other request is echoed.
(module
  (memory (export "memory") 1)
  (data (i32.const 16) "unruly.rs:1:1")
  (global $address (mut i64) (i64.const 1024))
  (global $length (mut i64) (i64.const 0))

  (func (export "reserve") (param $length i32) (result i32)
    (drop (memory.grow (i32.add (i32.shr_u (local.get $length) (i32.const 16)) (i32.const 1))))
    (global.set $length (i64.extend_i32_u (local.get $length)))
    (i32.const 1024))

  (func $asked (param $letter i32) (result i32)
    (i32.eq (i32.load8_u (i32.const 1024)) (local.get $letter)))

  (func $point (param $address i64) (param $length i64)
    (global.set $address (local.get $address))
    (global.set $length (local.get $length)))

  (func $recurse (call $recurse))

  (func (export "run") (result i32)
    (i32.store8 (i32.const 0) (i32.add (i32.load8_u (i32.const 0)) (i32.const 1)))
    (if (call $asked (i32.const 0x6c)) (then (loop $again (br $again))))
    (if (call $asked (i32.const 0x74)) (then (call $point (i64.const 0) (i64.const 0)) unreachable))
    (if (call $asked (i32.const 0x70)) (then (call $point (i64.const 16) (i64.const 13)) unreachable))
    (if (call $asked (i32.const 0x68)) (then unreachable))
    (if (call $asked (i32.const 0x73)) (then (call $recurse)))
    (if (call $asked (i32.const 0x77)) (then (call $point (i64.const 0xfffffff0) (i64.const 0xffffffff))))
    (if (call $asked (i32.const 0x63)) (then (call $point (i64.const 0) (i64.const 1))))
    (if (call $asked (i32.const 0x67))
      (then (drop (memory.grow (i32.sub (i32.load (i32.const 1025)) (memory.size))))))
    (i32.const 0))

  (func (export "reply") (result i64)
    (if (call $asked (i32.const 0x68)) (then (loop $again (br $again))))
    (i64.or (i64.shl (global.get $address) (i64.const 32)) (global.get $length))))
