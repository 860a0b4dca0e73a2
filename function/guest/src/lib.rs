//! The function as a WebAssembly module: bytes in, bytes out, and no imports.
//!
//! The host makes a fresh instance for each call. It writes the request where [`reserve`] says,
//! calls [`run`], and reads the bytes that [`reply`] points at.

#![expect(unsafe_code, reason = "exports need unmangled names")]

use std::cell::RefCell;
use std::panic;

thread_local! {
    /// The request before [`run`], and the reply after it.
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Makes room for a request of `length` bytes, and returns its address.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) -> *mut u8 {
    BUFFER.set(vec![0; length]);
    BUFFER.with_borrow_mut(Vec::as_mut_ptr)
}

/// Returns 0 if the reply is a response, and 1 if it is text that says how the request is damaged.
///
/// After a trap the reply is the place of the panic, or empty if there was none.
#[unsafe(no_mangle)]
pub extern "C" fn run() -> u32 {
    // Only the place: a panic's message can quote the request, and the host logs this.
    panic::set_hook(Box::new(|panic| {
        if let Some(place) = panic.location() {
            BUFFER.set(place.to_string().into_bytes());
        }
    }));
    let (status, reply) = match function_emr_core::run(BUFFER.take().into()) {
        Ok(response) => (0, response),
        Err(damage) => (1, damage.to_string().into_bytes()),
    };
    BUFFER.set(reply);
    status
}

/// Returns the reply's address in the upper 32 bits, and its length in the lower.
#[unsafe(no_mangle)]
pub extern "C" fn reply() -> u64 {
    BUFFER.with_borrow(|reply| ((reply.as_ptr() as u64) << 32) | reply.len() as u64)
}
