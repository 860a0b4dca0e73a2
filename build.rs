//! Builds the guest and turns it into machine code, so that the binary needs no compiler. Nothing
//! is downloaded, and without a wasm32 toolchain the build fails.
//!
//! `FUNCTION_EMR_SITE` names a folder that `make site` wrote, to embed as the playground's page.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use function_emr_wasm::{compile, wasmtime_config};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() {
    if let Err(error) = build() {
        println!("cargo::error={error}");
    }
}

fn build() -> Result<()> {
    for input in ["Cargo.lock", "Cargo.toml", "function/core", "function/guest", "tests/guests"] {
        println!("cargo::rerun-if-changed={input}");
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    println!("cargo::rustc-env=EMBEDDED_SITE={}", site_folder(&out)?.display());

    // Naming the target turns off the detection of this machine's CPU features.
    let compiler = wasmtime::Engine::new(wasmtime_config().target(&env::var("TARGET")?)?)?;
    // `cargo clippy` links no binary, and keeps its output apart from that of every other command.
    let guest = if cfg!(clippy) {
        Vec::new()
    } else {
        let module = compile("function-emr-guest", &out, &["--offline"])?;
        compiler.precompile_module(&fs::read(module)?)?
    };
    fs::write(out.join("guest.cwasm"), guest)?;

    // Compiled here because the tests, like the binary, link no compiler.
    let unruly = compiler.precompile_module(&fs::read("tests/guests/unruly.wat")?)?;
    Ok(fs::write(out.join("unruly.cwasm"), unruly)?)
}

/// The folder that `FUNCTION_EMR_SITE` names, or else an empty one.
fn site_folder(out: &Path) -> Result<PathBuf> {
    println!("cargo::rerun-if-env-changed=FUNCTION_EMR_SITE");
    let Some(folder) = env::var_os("FUNCTION_EMR_SITE").filter(|folder| !folder.is_empty()) else {
        let empty = out.join("no-site");
        fs::create_dir_all(&empty)?;
        return Ok(empty);
    };
    println!("cargo::rerun-if-changed={}", folder.display());
    let unreadable = |cause| format!("FUNCTION_EMR_SITE is `{}`: {cause}", folder.display());
    Ok(fs::canonicalize(&folder).map_err(unreadable)?)
}
