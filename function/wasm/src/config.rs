//! The settings of wasmtime that the build and the runner share.

/// The settings that shape the guest's machine code. wasmtime loads such code only under the
/// settings that made it.
pub fn wasmtime_config() -> wasmtime::Config {
    let mut config = wasmtime::Config::new();
    config.epoch_interruption(true);
    // The guest has no symbols for a backtrace to name.
    config.wasm_backtrace_max_frames(None).generate_address_map(false).native_unwind_info(false);
    config
}
