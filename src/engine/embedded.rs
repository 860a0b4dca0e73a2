//! The guest's machine code, as a part of this binary.
//!
//! On Linux it is linked into the binary's own executable segment, and runs from there. So the
//! runner never asks to make a page executable, which SELinux, a seccomp profile or systemd's
//! `MemoryDenyWriteExecute` may refuse. It also saves a copy, which would take half of the start-up
//! time. wasmtime still needs `mprotect` to make the guest's memory readable and writable.

#![expect(unsafe_code, reason = "places and loads precompiled code")]

use std::sync::Arc;

use function_emr_wasm::wasmtime_config;
use wasmtime::{CustomCodeMemory, Module};

use super::{Error, Limits, Sandbox};

/// The machine code expects to start on a page, and no page is larger than this.
#[repr(C)]
#[cfg_attr(target_os = "linux", repr(align(65536)))]
struct PageAligned<T>(T);

const LENGTH: usize = include_bytes!(concat!(env!("OUT_DIR"), "/guest.cwasm")).len();

// SAFETY: linkers put every `.text.*` section with the program's code, which is readable too.
#[cfg_attr(target_os = "linux", unsafe(link_section = ".text.guest"))]
static GUEST: PageAligned<[u8; LENGTH]> =
    PageAligned(*include_bytes!(concat!(env!("OUT_DIR"), "/guest.cwasm")));

pub fn load(limits: Limits) -> Result<Sandbox, Error> {
    let code = GUEST.0.as_slice();
    if !cfg!(target_os = "linux") {
        // SAFETY: these are the bytes that wasmtime gave build.rs.
        return unsafe { Sandbox::load(code, limits) };
    }
    let mut config = wasmtime_config();
    config.with_custom_code_memory(Some(Arc::new(AlreadyExecutable)));
    // SAFETY: as above, and they neither change nor go away.
    Sandbox::new(config, limits, |engine| unsafe { Module::deserialize_raw(engine, code.into()) })
}

/// Tells wasmtime to leave the code's page protections alone.
struct AlreadyExecutable;

impl CustomCodeMemory for AlreadyExecutable {
    fn required_alignment(&self) -> usize {
        1
    }

    fn publish_executable(&self, _: *const u8, _: usize) -> wasmtime::Result<()> {
        Ok(())
    }

    fn unpublish_executable(&self, _: *const u8, _: usize) -> wasmtime::Result<()> {
        Ok(())
    }
}
