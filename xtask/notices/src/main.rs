//! Writes the third-party notices of a product. The Makefile runs it.
//!
//! It has no dependencies and needs only the crates that the build has fetched, so it adds next to
//! nothing to a build.

mod crates;
mod notices;
mod runtime;
mod standard;

use std::collections::BTreeSet;
use std::error::Error;
use std::process::ExitCode;
use std::{env, fs};

use crates::Crate;
use notices::Notices;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const USAGE: &str = "usage: xtask-notices function-emr|provider-emr|playground FILE";

// What each program and module is built from, as cargo is told it.
const RUNNER: &[&str] = &["--package=function-emr"];
const PROVIDER: &[&str] = &["--package=provider-emr"];
const GUEST: &[&str] = &["--package=function-emr-guest", WASM];
const PAGE: &[&str] = &["--package=function-emr-web", "--features=browser", WASM];
const WASM: &str = "--target=wasm32-unknown-unknown";

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}

fn run() -> Result<()> {
    let [product, file] = Vec::from_iter(env::args().skip(1)).try_into().map_err(|_| USAGE)?;
    let builds: &[&[&str]] = match product.as_str() {
        "function-emr" => &[RUNNER, GUEST, PAGE],
        "provider-emr" => &[PROVIDER],
        "playground" => &[PAGE],
        _ => return Err(USAGE.into()),
    };
    let mut linked = BTreeSet::new();
    for build in builds {
        linked.extend(Crate::linked_by(build)?);
    }
    let mut components = linked.iter().map(Crate::component).collect::<Result<Vec<_>>>()?;
    components.push(runtime::rust()?);
    if cfg!(all(target_os = "linux", target_env = "gnu")) && builds != [PAGE] {
        components.extend(runtime::gnu()?);
    }
    let notices = Notices { product, components };
    fs::write(&file, notices.to_string())
        .map_err(|it| format!("cannot write `{file}`: {it}").into())
}
