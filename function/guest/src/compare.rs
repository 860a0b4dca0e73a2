//! `memcmp`, eight bytes at a time. The toolchain's takes one at a time, with a check of the deadline
//! for each, and sorted maps of ARNs compare long common prefixes.

/// Replaces the toolchain's, which is a weak symbol.
///
/// # Safety
///
/// Both must point at `length` readable bytes.
#[cfg_attr(target_family = "wasm", unsafe(no_mangle))]
unsafe extern "C" fn memcmp(left: *const u8, right: *const u8, length: usize) -> i32 {
    let mut at = 0;
    // SAFETY: every read ends at or before `length`.
    unsafe {
        let word = |bytes: *const u8, at| bytes.add(at).cast::<u64>().read_unaligned();
        while length.wrapping_sub(at) >= 8 && word(left, at) == word(right, at) {
            at = at.wrapping_add(8);
        }
        (at..length)
            .map(|at| i32::from(*left.add(at)) - i32::from(*right.add(at)))
            .find(|difference| *difference != 0)
            .unwrap_or(0)
    }
}

#[test]
fn orders_as_slices_do_wherever_they_differ() {
    let left = [0x7f; 26];
    for at in 0..left.len() {
        for byte in [0, 0x7f, 0xff] {
            let mut right = left;
            right[at] = byte;
            // A later difference the other way must not count.
            right[at + 1..].fill(if byte == 0x7f { byte } else { !byte });
            for length in 0..=left.len() {
                // SAFETY: neither is shorter.
                let order = unsafe { memcmp(left.as_ptr(), right.as_ptr(), length) };
                assert_eq!(order.cmp(&0), left[..length].cmp(&right[..length]));
            }
        }
    }
}
