//! Copies the claims and settings of `examples/` to a folder that `src/examples.rs` embeds.
//! `include_dir!` takes a folder whole, and most of `examples/` is of no use to the page.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

const EXAMPLES: &str = "../../examples";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={EXAMPLES}");
    let copies = Path::new(&env::var("OUT_DIR")?).join("examples");
    if copies.exists() {
        fs::remove_dir_all(&copies)?;
    }
    for path in glob::glob(&format!("{EXAMPLES}/*/*.yaml"))? {
        let path = path?;
        // An example with an XRD of its own needs other functions, which the page cannot run.
        if path.with_file_name("xrd.yaml").exists() {
            continue;
        }
        // A claim with another name has its plan beside it.
        if path.ends_with("claim.yaml")
            || path.ends_with("settings.yaml")
            || path.with_extension("txt").exists()
        {
            let copy = copies.join(path.strip_prefix(EXAMPLES)?);
            fs::create_dir_all(copy.with_file_name(""))?;
            fs::copy(path, copy)?;
        }
    }
    Ok(())
}
