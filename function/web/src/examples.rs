//! The claims of `examples/`, as they were when the page was built.

use include_dir::{Dir, File, include_dir};
use serde::Serialize;

/// A folder for each example, with its claims and its settings. build.rs fills it.
static FOLDERS: Dir = include_dir!("$OUT_DIR/examples");

const SETTINGS: &str = "settings.yaml";

/// The one that the page opens with.
const FIRST: &str = "smallest";

/// A claim to start from.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Example {
    /// Its folder, and its file's name unless that is `claim.yaml`.
    pub name: String,
    /// The claim's text.
    pub claim: &'static str,
    /// The text of the settings that go with it.
    pub settings: &'static str,
}

/// The simplest, and then the others by name.
pub fn examples() -> Vec<Example> {
    let claims = FOLDERS.dirs().flat_map(Dir::files).filter(|it| !it.path().ends_with(SETTINGS));
    let mut examples: Vec<_> = claims.filter_map(Example::of).collect();
    examples.sort_by_cached_key(|example| (example.name != FIRST, example.name.clone()));
    examples
}

impl Example {
    fn of(claim: &'static File) -> Option<Self> {
        let name = claim.path().to_str()?.trim_end_matches(".yaml").trim_end_matches("/claim");
        let settings = FOLDERS.get_file(claim.path().with_file_name(SETTINGS))?;
        Some(Self {
            name: name.to_owned(),
            claim: claim.contents_utf8()?,
            settings: settings.contents_utf8()?,
        })
    }
}
