//! The WebAssembly host. `function/guest` describes the three exports that it calls.
//!
//! # What a call costs
//!
//! The sandbox adds about two fifths to the cost of a job's call, and doubles that of a claim with
//! many grants. These savings are left out on purpose:
//!
//! - No instance is reused, and no response is cached. A call could then see another's memory, or
//!   get a stale answer.
//! - The guest checks its deadline in every function and loop. That is about a fifth of its
//!   instructions, but nothing else can stop a loop.
//! - The guest is not compiled for AVX2 or BMI. That saves under 1% of its instructions, and the
//!   binary would not run everywhere.
//! - The guest keeps the standard library's allocator and `memcmp`. Faster ones would be `unsafe`
//!   code of our own.
//!
//! Before Linux 6.7, wasmtime cannot tell which pages a call wrote, so wiping a slot costs more.
//! That was not measured.

use std::thread;
use std::time::Duration;

use bytes::Bytes;
use function_emr_wasm::wasmtime_config;
use rustix::io::Errno;
use wasmtime::{
    Enabled, Instance, InstancePre, Linker, Memory, Module, PoolingAllocationConfig,
    ResourceLimiter, Store, Trap,
};

use super::Error;

/// How many calls can run at once. A slot that was never used costs address space and no memory.
pub const MAX_INSTANCES: u32 = 64;

/// How often a running guest is checked against its deadline.
const TICK: Duration = Duration::from_millis(100);

/// A slot keeps this much between calls, zeroed, which is cheaper than faulting it in again. What
/// a large call used beyond it goes back to the kernel.
const KEEP_RESIDENT: usize = 4 << 20;

/// A request and what the host appends to it. They are joined only in the guest's memory.
type Parts<'a> = [&'a [u8]; 2];

/// What one call may use.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Bytes of linear memory, which holds the request and the response too.
    pub memory: usize,
    /// Wall-clock time, from the start of the guest.
    pub time: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self { memory: 256 << 20, time: Duration::from_secs(5) }
    }
}

/// A loaded guest, of which each call gets a fresh instance.
pub struct Sandbox {
    guest: InstancePre<Limits>,
    limits: Limits,
}

impl Sandbox {
    /// Loads a guest. One that imports anything is refused.
    ///
    /// # Safety
    ///
    /// `code` must be what build.rs precompiled: it is machine code, and runs unchecked.
    #[expect(unsafe_code, reason = "loads precompiled code")]
    pub unsafe fn load(code: &[u8], limits: Limits) -> Result<Self, Error> {
        // SAFETY: the caller vouches for `code`.
        Self::new(wasmtime_config(), limits, |engine| unsafe { Module::deserialize(engine, code) })
    }

    pub(super) fn new(
        mut config: wasmtime::Config,
        limits: Limits,
        load: impl FnOnce(&wasmtime::Engine) -> wasmtime::Result<Module>,
    ) -> Result<Self, Error> {
        let mut pool = PoolingAllocationConfig::new();
        pool.total_core_instances(MAX_INSTANCES)
            .total_memories(MAX_INSTANCES)
            .total_tables(MAX_INSTANCES)
            .linear_memory_keep_resident(KEEP_RESIDENT)
            .table_keep_resident(KEEP_RESIDENT)
            .pagemap_scan(Enabled::Auto);
        let engine = wasmtime::Engine::new(config.allocation_strategy(pool));
        let engine = engine.map_err(|cause| match cause.downcast_ref() {
            Some(&Errno::NOMEM) => Error::AddressSpace,
            _ => host(cause),
        })?;
        let module = load(&engine).map_err(host)?;
        let guest = Linker::new(&engine).instantiate_pre(&module).map_err(host)?;

        let engine = engine.weak();
        let clock = thread::Builder::new().name("deadline".into()).spawn(move || {
            while engine.upgrade().map(|engine| engine.increment_epoch()).is_some() {
                thread::sleep(TICK);
            }
        });
        clock.map_err(host)?;
        Ok(Self { guest, limits })
    }

    pub(super) fn call(&self, request: Parts<'_>) -> Result<Bytes, Error> {
        // One more, since the first tick may come at once.
        self.call_for(self.limits.time.div_duration_f64(TICK).ceil() as u64 + 1, request)
    }

    /// Gives up at the next tick.
    pub(super) fn call_briefly(&self, request: Parts<'_>) -> Option<Result<Bytes, Error>> {
        Some(self.call_for(1, request)).filter(|outcome| !matches!(outcome, Err(Error::Time(_))))
    }

    fn call_for(&self, ticks: u64, request: Parts<'_>) -> Result<Bytes, Error> {
        let mut store = Store::new(self.guest.module().engine(), self.limits);
        store.limiter(|limits| limits);
        store.set_epoch_deadline(ticks);
        let instance = self.guest.instantiate(&mut store).map_err(host)?;
        let memory = instance.get_memory(&mut store, "memory");
        let memory = memory.ok_or_else(|| host("the guest exports no memory"))?;

        let mut call = Call { store, instance, memory };
        match call.run(request) {
            Ok((0, response)) => Ok(response),
            Ok((_, damage)) => Err(Error::Damaged(String::from_utf8_lossy(&damage).into())),
            Err(failure) => Err(call.explain(failure)),
        }
    }
}

struct Call {
    store: Store<Limits>,
    instance: Instance,
    memory: Memory,
}

impl Call {
    fn run(&mut self, [start, end]: Parts<'_>) -> wasmtime::Result<(u32, Bytes)> {
        let Self { store, instance, memory } = self;
        let (limit, length) = (store.data().memory, start.len() + end.len());
        if length > limit {
            return Err(Error::Memory(limit).into());
        }
        let reserve = instance.get_typed_func::<u32, u32>(&mut *store, "reserve")?;
        let address = reserve.call(&mut *store, length.try_into()?)? as usize;
        memory.write(&mut *store, address, start)?;
        memory.write(&mut *store, address + start.len(), end)?;
        let status = instance.get_typed_func(&mut *store, "run")?.call(store, ())?;
        Ok((status, self.reply()?))
    }

    fn reply(&mut self) -> wasmtime::Result<Bytes> {
        let reply = self.instance.get_typed_func::<(), u64>(&mut self.store, "reply")?;
        let span = reply.call(&mut self.store, ())?;
        let (address, length) = ((span >> 32) as usize, span as u32 as usize);
        let reply = self.memory.data(&self.store).get(address..address.saturating_add(length));
        let reply =
            reply.ok_or_else(|| wasmtime::format_err!("its reply is outside its memory"))?;
        Ok(Bytes::copy_from_slice(reply))
    }

    fn explain(&mut self, failure: wasmtime::Error) -> Error {
        match failure.downcast_ref::<Trap>() {
            Some(Trap::Interrupt) => Error::Time(self.store.data().time),
            Some(trap @ Trap::UnreachableCodeReached) => match self.reply() {
                Ok(place) if !place.is_empty() => {
                    Error::Crash(format!("panic at {}", String::from_utf8_lossy(&place)))
                }
                // A brief call is then made again, and has the time to say where it panicked.
                Err(late) if late.downcast_ref() == Some(&Trap::Interrupt) => self.explain(late),
                _ => Error::Crash(trap.to_string()),
            },
            Some(trap) => Error::Crash(trap.to_string()),
            None => failure.downcast().unwrap_or_else(|other| Error::Crash(format!("{other:#}"))),
        }
    }
}

impl ResourceLimiter for Limits {
    /// Traps, where a plain refusal would make the guest abort without a cause.
    fn memory_growing(&mut self, _: usize, to: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        if to > self.memory { Err(Error::Memory(self.memory).into()) } else { Ok(true) }
    }

    /// The pool bounds tables.
    fn table_growing(&mut self, _: usize, _: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        Ok(true)
    }
}

fn host(cause: impl std::fmt::Display) -> Error {
    Error::Host(format!("{cause:#}"))
}
