//! Builds the guest and turns it into machine code, so that the binary needs no compiler.
//!
//! `FUNCTION_EMR_GUEST=require` makes a missing wasm32 toolchain an error, and `=skip` leaves the
//! guest out. Without it `guest.cwasm` is empty. Nothing is downloaded.
//!
//! `FUNCTION_EMR_SITE` names a folder that `scripts/site` wrote, to embed as the playground's page.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

#[path = "src/engine/config.rs"]
mod config;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const WASM: &str = "wasm32-unknown-unknown";
const FIX: &str = "run `rustup target add wasm32-unknown-unknown` or `make setup`, and build again";

fn main() -> Result<()> {
    for input in ["Cargo.lock", "Cargo.toml", "function/core", "function/guest", "tests/guests"] {
        println!("cargo::rerun-if-changed={input}");
    }
    println!("cargo::rerun-if-env-changed=FUNCTION_EMR_GUEST");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("site.rs"), site()?)?;

    // Naming the target turns off the detection of this machine's CPU features.
    let compiler = wasmtime::Engine::new(config::shared().target(&env::var("TARGET")?)?)?;
    let guest = match guest(&out)? {
        Some(wasm) => compiler.precompile_module(&fs::read(wasm)?)?,
        None => Vec::new(),
    };
    fs::write(out.join("guest.cwasm"), guest)?;

    // Compiled here because the tests, like the binary, link no compiler.
    let unruly = compiler.precompile_module(&fs::read("tests/guests/unruly.wat")?)?;
    Ok(fs::write(out.join("unruly.cwasm"), unruly)?)
}

/// The page's files, as a list of names and bytes in Rust.
fn site() -> Result<String> {
    println!("cargo::rerun-if-env-changed=FUNCTION_EMR_SITE");
    let mut entries = Vec::new();
    if let Some(folder) = env::var_os("FUNCTION_EMR_SITE").filter(|folder| !folder.is_empty()) {
        println!("cargo::rerun-if-changed={}", folder.display());
        let unreadable = |cause| format!("FUNCTION_EMR_SITE is `{}`: {cause}", folder.display());
        for file in fs::read_dir(&folder).map_err(unreadable)? {
            let file = file?;
            let (name, path) = (file.file_name(), file.path().canonicalize()?);
            entries.push(format!("({name:?}, include_bytes!({path:?}))"));
        }
    }
    entries.sort();
    Ok(format!("&[{}]", entries.join(", ")))
}

fn guest(out: &Path) -> Result<Option<PathBuf>> {
    let required = match env::var("FUNCTION_EMR_GUEST").unwrap_or_default().as_str() {
        "" => false,
        "require" => true,
        "skip" => return Ok(None),
        other => return Err(format!("FUNCTION_EMR_GUEST is `{other}`: use require or skip").into()),
    };
    let current = PathBuf::from(env::var("RUSTC")?);
    let cached = cached_rustc();
    if let Some(rustc) = [Some(&current), cached.as_ref()].into_iter().flatten().find(has_wasm) {
        return build(rustc, out).map(Some);
    }
    if required {
        return Err(format!("no Rust toolchain has the {WASM} target: {FIX}").into());
    }
    println!(
        "cargo::warning=no Rust toolchain has the {WASM} target, so this binary serves only with \
         `--engine native`: {FIX}"
    );
    // A path that does not exist makes cargo run this again, and so notice the fix.
    println!("cargo::rerun-if-changed={}", out.join("no-toolchain").display());
    Ok(None)
}

/// Where `scripts/setup` puts a toolchain.
fn cached_rustc() -> Option<PathBuf> {
    let cache = match env::var_os("XDG_CACHE_HOME").filter(|path| !path.is_empty()) {
        Some(path) => PathBuf::from(path),
        None => env::home_dir()?.join(".cache"),
    };
    Some(cache.join("function-emr/toolchain/bin/rustc"))
}

fn has_wasm(rustc: &&PathBuf) -> bool {
    Command::new(rustc)
        .args(["--print", "target-libdir", "--target", WASM])
        .output()
        .is_ok_and(|output| Path::new(String::from_utf8_lossy(&output.stdout).trim()).is_dir())
}

fn build(rustc: &Path, out: &Path) -> Result<PathBuf> {
    // The outer cargo holds the lock on its own folder. One beside it serves every host profile.
    let root = out.ancestors().find(|folder| folder.join("CACHEDIR.TAG").exists());
    let target = root.unwrap_or(out).join("wasm");

    // A panic's place is part of the module, and must not vary with the machine that built it.
    let mut flags = vec![format!("--remap-path-prefix={}=target", target.display())];
    if let Ok(home) = env::var("CARGO_HOME") {
        flags.push(format!("--remap-path-prefix={home}=cargo"));
    }

    // A conda toolchain's linker, which build scripts need, stands beside its rustc.
    let beside = rustc.parent().filter(|folder| folder.is_absolute()).map(Path::to_path_buf);
    let path = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths(env::split_paths(&path).chain(beside))?;

    let status = Command::new(env::var("CARGO")?)
        .args(["build", "--frozen", "--package", "function-emr-guest", "--profile", "guest"])
        .args(["--target", WASM, "--target-dir"])
        .arg(&target)
        .env("CARGO_BUILD_BUILD_DIR", &target)
        .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
        .env("PATH", path)
        .env("RUSTC", rustc)
        // Clippy's driver, which belongs to the outer toolchain.
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()?;
    if !status.success() {
        return Err("cannot build the guest; `cargo install` needs `--locked` for it".into());
    }
    Ok(target.join(WASM).join("guest/function_emr_guest.wasm"))
}
