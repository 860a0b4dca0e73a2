//! Runs cargo for the wasm32 target.

use std::env;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;

const TARGET: &str = "wasm32-unknown-unknown";

/// Compiles a package of this workspace to a WebAssembly module, and returns the module's path.
///
/// `output` is any path inside the target folder of the cargo that started the caller. `arguments`
/// go to `cargo rustc`. Every module has the same compiler, folder, profile and flags, so modules
/// share their compiled dependencies.
///
/// # Errors
///
/// If no toolchain has the target, the error says what to install.
pub fn compile(
    package: &str,
    output: &Path,
    arguments: &[&str],
) -> Result<PathBuf, Box<dyn Error>> {
    let rustc = rustc_for_wasm().ok_or_else(|| {
        format!(
            "no Rust toolchain has the {TARGET} target: run `rustup target add {TARGET}` or \
             `make setup`, and build again"
        )
    })?;

    // The outer cargo holds the lock on its own folder. One beside it serves every host profile.
    let root = output.ancestors().find(|folder| folder.join("CACHEDIR.TAG").exists());
    let folder = root.unwrap_or(output).join("wasm");

    // The module holds the source path of each panic, which must not vary with the build machine.
    let mut flags = vec![format!("--remap-path-prefix={}=target", folder.display())];
    if let Some(home) = configured_folder("CARGO_HOME", ".cargo") {
        flags.push(format!("--remap-path-prefix={}=cargo", home.display()));
    }

    // A conda toolchain's linker, which build scripts need, stands beside its rustc.
    let beside = rustc.parent().filter(|folder| folder.is_absolute()).map(Path::to_path_buf);
    let path = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths(env::split_paths(&path).chain(beside))?;

    let status = Command::new(env::var("CARGO")?)
        .args(["rustc", "--locked", "--package", package, "--crate-type", "cdylib"])
        .args(["--profile", "guest", "--target", TARGET, "--target-dir"])
        .arg(&folder)
        .args(arguments)
        .env("CARGO_BUILD_BUILD_DIR", &folder)
        .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
        .env("PATH", path)
        .env("RUSTC", rustc)
        // A wrapper, such as rust-analyzer's or clippy's, belongs to the outer toolchain.
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()?;
    if !status.success() {
        return Err(format!("cannot build {package}; `cargo install` needs `--locked`").into());
    }
    Ok(folder.join(TARGET).join("guest").join(package.replace('-', "_")).with_extension("wasm"))
}

/// The compiler in use if it has the target, or else the one that `scripts/setup` installed.
fn rustc_for_wasm() -> Option<PathBuf> {
    let current = env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
    let installed = configured_folder("XDG_CACHE_HOME", ".cache")
        .map(|cache| cache.join("function-emr/toolchain/bin/rustc"));
    [current.into()].into_iter().chain(installed).find(|rustc| has_target(rustc))
}

fn has_target(rustc: &Path) -> bool {
    Command::new(rustc)
        .args(["--print", "target-libdir", "--target", TARGET])
        .output()
        .is_ok_and(|output| Path::new(String::from_utf8_lossy(&output.stdout).trim()).is_dir())
}

/// The folder that `variable` names, or else `default` in the home folder.
fn configured_folder(variable: &str, default: &str) -> Option<PathBuf> {
    match env::var_os(variable).filter(|path| !path.is_empty()) {
        Some(path) => Some(path.into()),
        None => Some(env::home_dir()?.join(default)),
    }
}
