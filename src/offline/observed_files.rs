//! `render --write-observed`: the files with which `crossplane render` gives the same moment.

use std::path::Path;
use std::{fs, io};

use function_emr_core::yaml;
use function_emr_preview::{Clock, Render};
use serde_json::Value;

use super::Error;

/// What begins each file that is not empty.
const HEADER: &str = "# Written by `function-emr render --write-observed`.";

const NAMES: [&str; 3] = ["composite.yaml", "observed.yaml", "required.yaml"];

/// Writes what a render was given into `folder`, and returns the note that says so.
pub(super) fn write(folder: &Path, render: &Render, clock: Clock) -> Result<String, Error> {
    let now = clock.stamp();
    let [composite, observed, required] = NAMES.map(|name| folder.join(name));
    [&composite, &observed, &required].into_iter().try_for_each(|path| refuse_if_foreign(path))?;
    fs::create_dir_all(folder).map_err(failure_at(folder))?;
    let write = |path, text| fs::write(path, text).map_err(failure_at(path));
    write(&composite, text(&now, [&render.observed_composite]))?;
    write(&observed, text(&now, render.observed.iter().map(|it| &**it)))?;
    let mut files = format!("`{}`, `{}`", composite.display(), observed.display());
    if !render.required.is_empty() {
        write(&required, text(&now, render.required.iter().map(|it| &**it)))?;
        files += &format!(", `{}`", required.display());
    } else if required.exists() {
        fs::remove_file(&required).map_err(failure_at(&required))?;
    }
    Ok(format!(
        "wrote {files}; with them `crossplane render` gives this moment against `function-emr --now {now}`"
    ))
}

/// Only a file that this command wrote may be replaced.
fn refuse_if_foreign(path: &Path) -> Result<(), Error> {
    match fs::read(path) {
        Ok(text) if text.is_empty() || text.starts_with(HEADER.as_bytes()) => Ok(()),
        Ok(_) => Err(Error::Usage(format!(
            "--write-observed would replace `{}`, which it did not write; name another folder",
            path.display()
        ))),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        Err(error) => Err(failure_at(path)(error)),
    }
}

fn failure_at(path: &Path) -> impl Fn(io::Error) -> Error {
    |source| Error::WriteFile { file: path.display().to_string(), source }
}

/// Crossplane's CLI takes a comment for an object if nothing follows it, or if `---` does.
fn text<'a>(now: &str, objects: impl IntoIterator<Item = &'a Value>) -> String {
    let documents: Vec<_> = objects.into_iter().map(yaml::to_string).collect();
    match documents.is_empty() {
        true => String::new(),
        false => format!("{HEADER} Its time is --now {now}\n{}", documents.join("---\n")),
    }
}
