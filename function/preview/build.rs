//! Lists the packaged XRDs and Compositions, for `package` to embed.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let folder = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../../package/configuration");
    println!("cargo::rerun-if-changed={}", folder.display());

    let mut entries = Vec::new();
    for file in fs::read_dir(&folder)? {
        let file = file?;
        let name = file.file_name().to_string_lossy().into_owned();
        if name.ends_with(".xrd.yaml") || name.ends_with(".composition.yaml") {
            entries.push(format!("({name:?}, include_str!({:?}))", file.path()));
        }
    }
    entries.sort();
    let list = Path::new(&env::var("OUT_DIR")?).join("package.rs");
    Ok(fs::write(list, format!("&[{}]", entries.join(", ")))?)
}
