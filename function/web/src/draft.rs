//! What the user has typed and done.

use function_emr_preview::input::{self, Document, Place};
use function_emr_preview::plan::Companions;
use function_emr_preview::{Clock, Files, Function, Object, Platform, ResolvedClaim, crossplane};
use serde::{Deserialize, Serialize};

use crate::UserStep;

/// The names that places give to the two editors.
pub(crate) const CLAIM: &str = "claim";
const SETTINGS: &str = "settings";

/// The most in one editor: Kubernetes' limit on the annotation in which `kubectl apply` keeps a claim.
const MAX_BYTES: usize = 256 << 10;

/// All that a view depends on.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Draft {
    /// YAML or JSON that holds a claim, a composite or a StartJobRun request.
    pub claim: String,
    /// The platform's EnvironmentConfig. Empty stands for an unrestricted one.
    pub settings: String,
    /// What has happened since the claim was applied.
    pub steps: Vec<UserStep>,
    /// When it is applied, in RFC 3339. The module has no clock, so the page reads its own.
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub now: Option<String>,
}

/// Why there is no view.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Fault {
    /// Where the text is at fault, if it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub place: Option<Place>,
    /// The fault and its fix.
    pub message: String,
}

impl Draft {
    /// The first claim that no other depends on, and notes on what is left out or presumed.
    pub(crate) fn resolve(
        &self,
        function: &mut Function,
    ) -> Result<(ResolvedClaim, Vec<String>), Fault> {
        let mut documents = read(CLAIM, &self.claim)?;
        let (settings, clock) = (read(SETTINGS, &self.settings)?, self.clock()?);
        let files = Files { settings, clock, ..Files::default() };
        let platform = Platform::extract_from(&mut documents, files)?;
        let all = documents.iter().map(|document| platform.resolve(document));
        let all: Vec<_> = all.collect::<Result<_, _>>()?;
        let claims: Vec<_> = all.iter().flatten().cloned().collect();
        let stands_alone = |it: &&ResolvedClaim| !claims.iter().any(|other| other.depends_on(it));
        let missing =
            || format!("there is no claim here; the kinds of claim are {}", platform.kinds());
        let shown = all.iter().flatten().find(stands_alone).or(all.iter().flatten().next());
        let shown = shown.ok_or_else(|| Fault::of_file(CLAIM, missing()))?;

        let mut notes = Vec::new();
        for (document, resolved) in documents.iter().zip(&all) {
            let why = match resolved {
                Some(it) if std::ptr::eq(it, shown) || shown.depends_on(it) => continue,
                Some(_) => "the playground runs the first claim only",
                None => "it is not a claim",
            };
            let (kind, line) = (document.object.kind(), document.place("").line);
            notes.push(format!("the `{kind}` on line {line} is left out: {why}"));
        }
        let resolved = Companions::among(&claims).join(shown, function)?;
        if resolved.presumes_settings() {
            notes.push(format!(
                "{}; paste your EnvironmentConfig under Settings",
                ResolvedClaim::NO_SETTINGS
            ));
        }
        Ok((resolved, notes))
    }

    fn clock(&self) -> Result<Clock, Fault> {
        let Some(now) = &self.now else { return Ok(Clock::default()) };
        let unreadable = |_| Fault { place: None, message: format!("`{now}` is not a time") };
        now.parse().map(Clock::at).map_err(unreadable)
    }
}

fn read(file: &str, text: &str) -> Result<Vec<Document>, Fault> {
    check_size(file, text)?;
    Ok(input::read(file, text.as_bytes())?)
}

pub(crate) fn check_size(file: &str, text: &str) -> Result<(), Fault> {
    if text.len() > MAX_BYTES {
        let message = format!(
            "this is over the playground's {} KB; use `function-emr plan`",
            MAX_BYTES >> 10
        );
        return Err(Fault::of_file(file, message));
    }
    Ok(())
}

impl Fault {
    fn of_file(file: &str, message: String) -> Self {
        Self { place: Some(Place { file: file.to_owned(), line: 1, column: 1 }), message }
    }
}

impl From<input::Error> for Fault {
    fn from(input::Error { place, message }: input::Error) -> Self {
        Self { place: Some(place), message }
    }
}

impl From<crossplane::Error> for Fault {
    fn from(error: crossplane::Error) -> Self {
        let message = match std::error::Error::source(&error) {
            Some(cause) => format!("{error}: {cause}"),
            None => error.to_string(),
        };
        Self { place: None, message }
    }
}
