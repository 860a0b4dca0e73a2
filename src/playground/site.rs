//! The page's files. All are in memory from the start, so no request ever names a path on disk.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use bytes::Bytes;
use http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS};
use http::{HeaderValue, Response, StatusCode};
use http_body_util::Full;
use include_dir::{Dir, include_dir};
use tonic::body::Body;

/// The files of `FUNCTION_EMR_SITE` at build time. There are none if it was not set.
static BUILT_IN: Dir = include_dir!("$EMBEDDED_SITE");

const INDEX: &str = "index.html";

/// By this file the page knows whether its host is also a runner. A static host's says no.
const RUNNER: (&str, &[u8]) = ("runner.json", br#"{"available": true}"#);

/// The page has a stricter policy in its own head. This one is for what that cannot cover: its
/// worker, and being framed.
const POLICY: &str = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; \
                      frame-ancestors 'none'";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "this binary was built without the playground's page: run `make build` and use \
         dist/function-emr, or run `make site` and pass `--site dist/site`"
    )]
    NotBuiltIn,
    #[error("--site: cannot read `{0}`: {1}")]
    Read(PathBuf, io::Error),
    #[error("--site: `{0}` has no {INDEX}; give the folder that `make site` wrote")]
    NoIndex(PathBuf),
}

pub struct Site(BTreeMap<String, Bytes>);

impl Site {
    pub fn built_in() -> Result<Self, Error> {
        let files =
            BUILT_IN.files().map(|it| (it.path().display().to_string(), it.contents().into()));
        Self::new(files.collect()).ok_or(Error::NotBuiltIn)
    }

    pub fn read(folder: &Path) -> Result<Self, Error> {
        let failed = |cause| Error::Read(folder.to_owned(), cause);
        let mut files = BTreeMap::new();
        for file in fs::read_dir(folder).map_err(failed)? {
            let file = file.map_err(failed)?;
            let name = file.file_name().display().to_string();
            if media_type(&name).is_some() {
                let bytes = fs::read(file.path()).map_err(|cause| Error::Read(file.path(), cause));
                files.insert(name, bytes?.into());
            }
        }
        Self::new(files).ok_or_else(|| Error::NoIndex(folder.to_owned()))
    }

    fn new(mut files: BTreeMap<String, Bytes>) -> Option<Self> {
        files.insert(RUNNER.0.to_owned(), RUNNER.1.into());
        files.contains_key(INDEX).then_some(Self(files))
    }

    pub fn serve(&self, path: &str) -> Response<Body> {
        let name = path.strip_prefix('/').filter(|name| !name.is_empty()).unwrap_or(INDEX);
        match self.0.get(name).zip(media_type(name)) {
            Some((bytes, media_type)) => respond(StatusCode::OK, media_type, bytes.clone()),
            None => refusal(StatusCode::NOT_FOUND, "there is no such file"),
        }
    }
}

pub fn refusal(status: StatusCode, why: &str) -> Response<Body> {
    respond(status, "text/plain; charset=utf-8", format!("{why}\n").into())
}

fn respond(status: StatusCode, media_type: &'static str, body: Bytes) -> Response<Body> {
    let mut response = Response::new(Body::new(Full::new(body)));
    *response.status_mut() = status;
    let headers = [
        (CONTENT_TYPE, media_type),
        (CONTENT_SECURITY_POLICY, POLICY),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // The next binary on this port may have another page.
        (CACHE_CONTROL, "no-cache"),
    ];
    response.headers_mut().extend(headers.map(|(name, it)| (name, HeaderValue::from_static(it))));
    response
}

fn media_type(name: &str) -> Option<&'static str> {
    Some(match name.rsplit_once('.')?.1 {
        "css" => "text/css; charset=utf-8",
        "html" => "text/html; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "json" => "application/json",
        "svg" => "image/svg+xml",
        "wasm" => "application/wasm",
        _ => return None,
    })
}
