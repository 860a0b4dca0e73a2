//! The guest's machine code, as a part of this binary.

use std::sync::Arc;

use rustix::mm::{MprotectFlags, mprotect};
use wasmtime::{CustomCodeMemory, Module};

use super::{Error, Limits, Sandbox, config};

/// Starts on a page of any size, as the code within it then does.
#[repr(C)]
#[cfg_attr(target_os = "linux", repr(align(65536)))]
struct Paged<T: ?Sized>(T);

static PAGED: &Paged<[u8]> = &Paged(*include_bytes!(concat!(env!("OUT_DIR"), "/guest.cwasm")));

/// Empty if the build found no wasm32 toolchain.
pub static GUEST: &[u8] = &PAGED.0;

/// On Linux the code runs where it lies. A copy would take most of the start-up time, and make all
/// of it resident twice, where now only the pages that run are.
#[expect(unsafe_code, reason = "loads precompiled code")]
pub fn load(limits: Limits) -> Result<Sandbox, Error> {
    if !cfg!(target_os = "linux") {
        // SAFETY: these are the bytes that wasmtime gave build.rs.
        return unsafe { Sandbox::load(GUEST, limits) };
    }
    let mut config = config::shared();
    config.with_custom_code_memory(Some(Arc::new(InPlace)));
    // SAFETY: as above, and they neither change nor go away.
    Sandbox::new(config, limits, |engine| unsafe { Module::deserialize_raw(engine, GUEST.into()) })
}

struct InPlace;

impl CustomCodeMemory for InPlace {
    fn required_alignment(&self) -> usize {
        rustix::param::page_size()
    }

    #[expect(unsafe_code, reason = "makes precompiled code executable")]
    fn publish_executable(&self, code: *const u8, length: usize) -> wasmtime::Result<()> {
        // SAFETY: the pages are the guest's own, and stay readable and unwritable.
        unsafe {
            mprotect(code.cast_mut().cast(), length, MprotectFlags::READ | MprotectFlags::EXEC)
        }?;
        Ok(())
    }

    /// Another sandbox may still be running it.
    fn unpublish_executable(&self, _: *const u8, _: usize) -> wasmtime::Result<()> {
        Ok(())
    }
}
