//! Builds the playground as static files, for any host and any path on it. `make site` runs this.
//!
//! It is a package of its own, so that `make build` need not compile what the other tasks use.

use std::collections::BTreeMap;
use std::error::Error;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs, io};

use wasm_bindgen_cli_support::Bindgen;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Contents by file name.
type Files = BTreeMap<OsString, Vec<u8>>;

const PAGE: &str = "function/web/page";

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}

fn run() -> Result<()> {
    let folder = PathBuf::from(env::args_os().nth(1).ok_or("usage: xtask-site FOLDER")?);
    let mut site = module_and_loader()?;
    let is_types = |name: &OsString| Path::new(name).extension().is_some_and(|it| it == "ts");
    site.extend(files_in(Path::new(PAGE))?.into_iter().filter(|(name, _)| !is_types(name)));

    // The binary embeds the folder, and would be built again for a mere change of file times.
    fs::create_dir_all(&folder)?;
    let old = files_in(&folder)?;
    if old != site {
        old.keys().try_for_each(|name| fs::remove_file(folder.join(name)))?;
        site.iter().try_for_each(|(name, bytes)| fs::write(folder.join(name), bytes))?;
    }
    Ok(())
}

/// The WebAssembly module, and the script that wasm-bindgen writes to load it.
fn module_and_loader() -> Result<Files> {
    let arguments = [
        "--features=browser",
        // The function's image holds this module, and must stay under 12 MB.
        r#"--config=profile.guest.package.function-emr-core.opt-level="z""#,
        r#"--config=profile.guest.package.function-emr-preview.opt-level="z""#,
        "--",
        "-Copt-level=z",
        // Stripping more than debug data would hide the target's features from wasm-bindgen.
        "-Cstrip=debuginfo",
    ];
    let program = env::current_exe()?;
    let target = program.parent().ok_or("this program is in no folder")?;
    let module = function_emr_wasm::compile("function-emr-web", target, &arguments)?;
    let scratch = module.with_extension("bindgen");
    Bindgen::new()
        .input_path(module)
        .out_name("module")
        .web(true)?
        .omit_default_module_path(false)
        .typescript(false)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(&scratch)?;
    let files = files_in(&scratch)?;
    fs::remove_dir_all(scratch)?;
    Ok(files)
}

fn files_in(folder: &Path) -> io::Result<Files> {
    let read = |file: fs::DirEntry| Ok((file.file_name(), fs::read(file.path())?));
    fs::read_dir(folder)?.map(|file| read(file?)).collect()
}
