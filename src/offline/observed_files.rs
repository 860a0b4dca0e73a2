//! `render --write-observed`: the files with which `crossplane render` gives the same moment.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use function_emr_core::yaml;
use function_emr_preview::{Clock, Render};
use serde_json::Value;

use super::Error;

/// What begins each file that is not empty.
const HEADER: &str = "# Written by `function-emr render --write-observed`.";

const NAMES: [&str; 3] = ["composite.yaml", "observed.yaml", "required.yaml"];

/// Writes what a render was given into `folder`, and returns the note that says so. Of the command's
/// own `inputs` it replaces only those that it wrote earlier.
pub(super) fn write(
    folder: &Path,
    render: &Render,
    clock: Clock,
    inputs: &[PathBuf],
) -> Result<String, Error> {
    let [composite, observed, required] = NAMES.map(|name| folder.join(name));
    for path in [&composite, &observed, &required] {
        let is_input = |real| inputs.iter().any(|it| it.canonicalize().is_ok_and(|it| it == real));
        let is_ours = || fs::read(path).is_ok_and(|it| it.starts_with(HEADER.as_bytes()));
        if path.canonicalize().is_ok_and(is_input) && !is_ours() {
            let path = path.display();
            return Err(Error::Usage(format!(
                "--write-observed would replace `{path}`, which this command reads; name another folder"
            )));
        }
    }
    let failed =
        |path: &Path, source| Error::WriteFile { file: path.display().to_string(), source };
    fs::create_dir_all(folder).map_err(|source| failed(folder, source))?;
    let now = clock.stamp();
    let files = [
        (&composite, Some(text(&now, [&render.observed_composite]))),
        (&observed, Some(text(&now, render.observed.iter().map(|it| &**it)))),
        (
            &required,
            Some(text(&now, render.required.iter().map(|it| &**it))).filter(|it| !it.is_empty()),
        ),
    ];
    let mut written = Vec::new();
    for (path, text) in files {
        replace(path, text.as_deref()).map_err(|source| failed(path, source))?;
        written.extend(text.map(|_| format!("`{}`", path.display())));
    }
    Ok(format!(
        "wrote {}; with them `crossplane render` gives this moment against `function-emr --now {now}`",
        written.join(", ")
    ))
}

/// Crossplane's CLI takes a comment for an object if nothing follows it, or if `---` does.
fn text<'a>(now: &str, objects: impl IntoIterator<Item = &'a Value>) -> String {
    let documents: Vec<_> = objects.into_iter().map(yaml::to_string).collect();
    match documents.is_empty() {
        true => String::new(),
        false => format!("{HEADER} Its time is --now {now}\n{}", documents.join("---\n")),
    }
}

/// Removes a file, and makes a new one if there is text. So a link is not followed to another file.
fn replace(path: &Path, text: Option<&str>) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        _ => text.map_or(Ok(()), |text| File::create_new(path)?.write_all(text.as_bytes())),
    }
}
