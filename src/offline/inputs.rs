//! The arguments that `plan` and `render` share.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use bytes::Bytes;
use function_emr::client::Client;
use function_emr::engine::Engine;
use function_emr::time;
use function_emr_core::yaml;
use function_emr_preview::input::{self, Document};
use function_emr_preview::plan::Companions;
use function_emr_preview::{
    CallError, Clock, Files, Function, Object, Platform, ResolvedClaim, Timestamp, crossplane,
};

use super::context::ContextFlags;
use super::progress::Progress;
use super::{Error, findings, report};

/// The function, for any number of threads.
type Shared = Box<dyn Fn(Bytes) -> Result<Bytes, CallError> + Sync>;

#[derive(Debug, clap::Args)]
pub struct Inputs {
    /// Files of claims or composites, which may hold the settings too; `-` is standard input
    #[arg(value_name = "CLAIM", required = true)]
    claims: Vec<PathBuf>,

    /// Your own Composition [default: the packaged one that the claim selects]
    #[arg(long, value_name = "FILE")]
    composition: Vec<PathBuf>,

    /// The XRD of your own Composition, whose defaults are applied and whose status fields are checked
    #[arg(long, value_name = "FILE")]
    xrd: Vec<PathBuf>,

    /// The platform's EnvironmentConfig [default: the observed one, or else unrestricted]
    #[arg(long, value_name = "FILE")]
    settings: Vec<PathBuf>,

    /// What the cluster holds, as `kubectl get -o yaml` prints it
    #[arg(long, value_name = "FILE")]
    observed: Vec<PathBuf>,

    #[command(flatten)]
    context: ContextFlags,

    /// The namespace of claims that name none
    #[arg(short, long, value_name = "NAME")]
    namespace: Option<String>,

    /// The time at which the claims are applied, as in 2026-12-24T02:00:00Z [default: the present]
    #[arg(long, value_name = "TIME", value_parser = time::parse)]
    now: Option<Timestamp>,

    /// Call a server that runs with --insecure, in place of the built-in function; it goes by its own time
    #[arg(long, value_name = "ADDRESS")]
    function: Option<String>,
}

impl Inputs {
    /// Runs every claim. No claim is run unless all the input can be read.
    pub(super) fn run<T>(
        &self,
        run: impl Fn(&ResolvedClaim, &mut Function) -> Result<T, crossplane::Error>,
    ) -> Result<Vec<(ResolvedClaim, T)>, Error> {
        let all = self.resolved_claims()?;
        self.run_each(all.iter(), &all, run)
    }

    /// Runs the one claim that no other depends on, which `flag` needs.
    pub(super) fn run_one<T>(
        &self,
        flag: &str,
        run: impl Fn(&ResolvedClaim, &mut Function) -> Result<T, crossplane::Error>,
    ) -> Result<Vec<(ResolvedClaim, T)>, Error> {
        let all = self.resolved_claims()?;
        let last = all.iter().filter(|it| !all.iter().any(|other| other.depends_on(it)));
        match last.clone().count() {
            1 => self.run_each(last, &all, run),
            count => Err(Error::Usage(format!(
                "{flag} takes one claim, with any that it depends on, and {count} are given"
            ))),
        }
    }

    fn run_each<'a, T>(
        &self,
        claims: impl Iterator<Item = &'a ResolvedClaim>,
        all: &[ResolvedClaim],
        run: impl Fn(&ResolvedClaim, &mut Function) -> Result<T, crossplane::Error>,
    ) -> Result<Vec<(ResolvedClaim, T)>, Error> {
        let mut function = self.function()?;
        let mut companions = Companions::among(all);
        let results = claims.map(|alone| {
            let failed = |source| Error::Run { claim: alone.composite().name().to_owned(), source };
            let resolved = companions.join(alone, &mut function).map_err(failed)?;
            let result = run(&resolved, &mut function).map_err(failed)?;
            Ok((resolved, result))
        });
        results.collect()
    }

    pub(super) fn has_claims(&self) -> bool {
        !self.claims.is_empty()
    }

    pub(super) fn platform(&self) -> Result<Platform, Error> {
        Ok(Platform::new(self.files()?)?)
    }

    /// Every file that is read.
    fn paths(&self) -> Vec<PathBuf> {
        let all = [&self.claims, &self.composition, &self.xrd, &self.settings, &self.observed];
        all.into_iter().flatten().cloned().chain(self.context.paths()).collect()
    }

    /// Whether the function is on a server, and so goes by a time of its own.
    pub(super) fn calls_a_server(&self) -> bool {
        self.function.is_some()
    }

    fn files(&self) -> Result<Files, Error> {
        stdin_once(&self.paths())?;
        Ok(Files {
            compositions: read_all(&self.composition, read_some)?,
            xrds: read_all(&self.xrd, read_some)?,
            context: self.context.read()?,
            settings: read_all(&self.settings, read_some)?,
            observed: read_all(&self.observed, read_export)?,
            namespace: self.namespace.clone(),
            clock: Clock::at(self.now.unwrap_or_else(Timestamp::now)),
        })
    }

    fn resolved_claims(&self) -> Result<Vec<ResolvedClaim>, Error> {
        let files = self.files()?;
        let mut claims = read_all(&self.claims, read_some)?;
        let platform = Platform::extract_from(&mut claims, files)?;
        let mut resolved_claims = Vec::new();
        for document in &claims {
            match platform.resolve(document)? {
                Some(resolved) => resolved_claims.push(resolved),
                None => report(&findings::note(&skipped(document))),
            }
        }
        if resolved_claims.is_empty() {
            return Err(Error::NoClaim {
                files: quoted_names(&self.claims),
                kinds: platform.kinds(),
            });
        }
        platform.check_together(&resolved_claims)?;
        if resolved_claims.iter().any(ResolvedClaim::presumes_settings) {
            report(&findings::no_settings());
        }
        Ok(resolved_claims)
    }

    pub(super) fn function(&self) -> Result<Shared, Error> {
        Ok(match &self.function {
            Some(address) => {
                let client = Client::connect(address)?;
                Box::new(move |request| Ok(client.call(request)?))
            }
            None => {
                let (engine, note) = Engine::best()?;
                note.inspect(|note| report(&findings::note(note)));
                Box::new(move |request| Ok(engine.call(request)?))
            }
        })
    }
}

fn skipped(document: &Document) -> String {
    let (place, kind) = (document.place(""), document.object.kind());
    let why = match kind {
        "EnvironmentConfig" => "no Composition reads",
        "Composition" => "does not call function-emr",
        _ => "is not a claim",
    };
    format!("{place}: skipped this {kind}, which {why}")
}

fn is_stdin(path: &Path) -> bool {
    path == "-"
}

pub(super) fn stdin_once<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Result<(), Error> {
    let uses = paths.into_iter().filter(|path| is_stdin(path)).count();
    if uses > 1 { Err(Error::StdinTwice) } else { Ok(()) }
}

pub(super) fn name(path: &Path) -> String {
    if is_stdin(path) { "<stdin>".to_owned() } else { path.display().to_string() }
}

pub(super) fn quoted_names(paths: &[PathBuf]) -> String {
    Vec::from_iter(paths.iter().map(|path| format!("`{}`", name(path)))).join(", ")
}

type Documents = Result<Vec<Document>, Error>;

pub(super) fn read_all(paths: &[PathBuf], read: fn(&Path) -> Documents) -> Documents {
    let files: Result<Vec<_>, _> = paths.iter().map(|path| read(path)).collect();
    Ok(files?.into_iter().flatten().collect())
}

/// Only a cluster's export may be an empty `List`.
pub(super) fn read_some(path: &Path) -> Documents {
    let documents = input::read(&name(path), &read(path, yaml::MAX_BYTES)?)?;
    if documents.is_empty() { Err(Error::Empty(name(path))) } else { Ok(documents) }
}

fn read_export(path: &Path) -> Documents {
    let (bytes, progress) = (read(path, input::MAX_EXPORT_BYTES)?, Progress::new());
    let mut show = |count| progress.show(format_args!("Read {count} objects"));
    Ok(input::read_export(&name(path), bytes, &mut show)?)
}

pub(super) fn read(path: &Path, limit: usize) -> Result<Vec<u8>, Error> {
    let failed = |source| Error::Read { file: name(path), source };
    let source: Box<dyn Read> = if is_stdin(path) {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).map_err(failed)?)
    };
    // One byte past the limit is enough to be refused for it.
    let mut bytes = Vec::new();
    source.take(limit as u64 + 1).read_to_end(&mut bytes).map_err(failed)?;
    // A failed redirect leaves this. It must not pass for no settings, or for an empty cluster.
    if bytes.is_empty() {
        return Err(Error::Empty(name(path)));
    }
    Ok(bytes)
}
