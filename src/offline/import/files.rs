//! The files and folders that hold the requests.

use std::fs;
use std::path::{Path, PathBuf};

use function_emr_core::yaml;
use function_emr_preview::import::{Requests, has_marks};

use crate::offline::files::{name, read, stdin_once};
use crate::offline::{Error, findings, report};

/// Every request, in the order of the files. Each of `paths` must hold one.
pub(super) fn requests(paths: &[PathBuf]) -> Result<Requests, Error> {
    stdin_once(paths)?;
    let mut found = Requests::default();
    for path in paths {
        let before = found.count();
        match path != Path::new("-") && path.is_dir() {
            true => in_folder(path, &mut found)?,
            false => in_file(path, &read(path, yaml::MAX_BYTES)?, &mut found)?,
        }
        if found.count() == before {
            return Err(Error::NoRequest(name(path)));
        }
    }
    Ok(found)
}

/// Hidden files are passed over, and a link to a folder is not followed, since it may lead in a circle.
fn in_folder(folder: &Path, found: &mut Requests) -> Result<(), Error> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut entries = entries.map_err(|source| Error::Read { file: name(folder), source })?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_key(fs::DirEntry::file_name);
    for path in entries.iter().map(fs::DirEntry::path) {
        let extension = path.extension().unwrap_or_default();
        let is_data = ["json", "jsonl", "yaml", "yml"].map(|it| extension.eq_ignore_ascii_case(it));
        if path.is_dir() && !path.is_symlink() {
            in_folder(&path, found)?;
        } else if path.is_file() && is_data.contains(&true) {
            let bytes = match read(&path, yaml::MAX_BYTES) {
                Err(Error::Empty(_)) => Vec::new(),
                bytes => bytes?,
            };
            if bytes.is_empty() {
                skipped(&path, "this, which is empty");
            } else if let Err(error) = in_file(&path, &bytes, found) {
                if has_marks(&bytes) {
                    return Err(error);
                }
                skipped(&path, "this, which cannot be parsed and has no field of a request");
            }
        } else {
            skipped(&path, "this, which is no `.json`, `.jsonl`, `.yaml` or `.yml` file");
        }
    }
    Ok(())
}

fn in_file(path: &Path, bytes: &[u8], found: &mut Requests) -> Result<(), Error> {
    report(&findings::notes(&found.read(&name(path), bytes)?));
    Ok(())
}

fn skipped(path: &Path, what: &str) {
    report(&findings::note(&format!("{}: skipped {what}", name(path))));
}
