//! Lists the claims in `examples/`, for `examples` to embed.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let examples = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../../examples");
    println!("cargo::rerun-if-changed={}", examples.display());

    let mut entries = Vec::new();
    for folder in fs::read_dir(&examples)? {
        let folder = folder?;
        let settings = folder.path().join("settings.yaml");
        if !settings.exists() {
            continue;
        }
        for file in fs::read_dir(folder.path())? {
            let file = file?;
            let [folder, name] = [&folder, &file].map(|it| it.file_name().display().to_string());
            // A claim has its plan beside it.
            let name = match name.strip_suffix(".yaml") {
                Some("claim") => folder,
                Some(stem) if file.path().with_extension("txt").exists() => {
                    format!("{folder}/{stem}")
                }
                _ => continue,
            };
            let claim = file.path();
            let entry = format!("({name:?}, include_str!({claim:?}), include_str!({settings:?}))");
            entries.push((name, entry));
        }
    }
    entries.sort();
    let entries: Vec<_> = entries.into_iter().map(|(_, entry)| entry).collect();
    let list = Path::new(&env::var("OUT_DIR")?).join("examples.rs");
    Ok(fs::write(list, format!("&[{}]", entries.join(", ")))?)
}
