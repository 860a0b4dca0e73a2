//! A StartJobRun request that is pasted in place of a claim.

use function_emr_core::yaml;
use function_emr_preview::import::{Import, Options, Requests, has_marks};
use serde::Serialize;

use crate::draft::{CLAIM, check_size};
use crate::{Draft, Fault};

/// A request names no namespace. The examples' settings have entries for this one.
const NAMESPACE: &str = "sales";

/// The name that the notes give to the text, which is no longer in an editor when they are read.
const REQUEST: &str = "request";

/// What `function-emr import` makes of the requests in the claim's editor.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Conversion {
    /// A SparkJob for each request, as YAML.
    claim: String,
    /// What is left out or changed, and what the settings must have.
    notes: Vec<String>,
    /// The entries of `guardrails.allow` that the last note introduces. They are indented for
    /// the settings of the first example, so that they can be pasted there.
    allow: String,
}

impl Conversion {
    /// There is none unless the text is meant as a request.
    pub fn of(draft: &Draft) -> Result<Option<Self>, Fault> {
        let text = &draft.claim;
        check_size(CLAIM, text)?;
        if !has_marks(text.as_bytes()) || is_manifest(text) {
            return Ok(None);
        }
        Self::of_text(text).map_err(|mut fault| {
            fault.place.iter_mut().for_each(|place| CLAIM.clone_into(&mut place.file));
            fault
        })
    }

    fn of_text(text: &str) -> Result<Option<Self>, Fault> {
        let mut requests = Requests::default();
        let skipped = requests.read(REQUEST, text.as_bytes())?;
        let Some(namespace) = NAMESPACE.parse().ok().filter(|_| requests.count() > 0) else {
            return Ok(None);
        };
        let options = Options { namespace, namespaced: false, keep_role: false, start: false };
        let Import { claims, notes, needs } = Import::of(&requests, &options)?;
        let chosen = vec![format!("a request names no namespace, so the claim has `{NAMESPACE}`")];
        let notes = [chosen, skipped, notes, needs.notes].concat();
        let allow = needs.entries.lines().map(|line| format!("    {line}\n")).collect();
        Ok(Some(Self { claim: claims, notes, allow }))
    }
}

/// A claim has some of a request's fields too, and is told apart by its `apiVersion`. In text that
/// cannot be read, the word alone has to do.
fn is_manifest(text: &str) -> bool {
    match yaml::documents(text) {
        Ok(documents) => documents.iter().any(|it| it.get("apiVersion").is_some()),
        Err(_) => text.contains("apiVersion"),
    }
}
