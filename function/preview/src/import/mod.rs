//! StartJobRun requests as SparkJobs.
//!
//! [`Requests`] finds the requests in files, `request` reads each one without its passwords, and
//! `claim` writes it as a SparkJob.

mod access;
mod allow;
mod carrier;
mod claim;
mod found;
mod marks;
mod names;
mod notes;
mod options;
mod page;
mod parse;
mod passwords;
mod reader;
mod request;
mod requests;
mod shape;
mod submit_line;
mod uses;
mod variables;

use std::collections::BTreeMap;

use allow::Allow;
pub use allow::Needs;
pub use marks::has_marks;
use names::Names;
pub use options::Options;
use request::Request;
pub use requests::Requests;

use crate::input::Error;

/// The claims for some requests, and what their user must know.
#[derive(Debug)]
pub struct Import {
    /// A YAML document for each claim.
    pub claims: String,
    /// What is left out or changed. Each begins with its place.
    pub notes: Vec<String>,
    /// What the platform team must add.
    pub needs: Needs,
}

impl Import {
    /// Gives no claim unless every request can be read. Runs that would give the same claim give one.
    pub fn of(Requests { found }: &Requests, options: &Options) -> Result<Self, Error> {
        let requests = found.iter().map(|found| Request::read(found, options.keep_role));
        let requests = requests.collect::<Result<Vec<_>, _>>()?;
        let (mut names, mut allow) = (Names::default(), Allow::default());
        let (mut claims, mut notes, mut runs) = (Vec::new(), Vec::new(), BTreeMap::new());
        for (mut request, found) in requests.into_iter().zip(found) {
            if found.has_run() {
                let place = found.place("");
                let job =
                    (request.fields.to_string(), request.region.as_ref().map(ToString::to_string));
                if let Some(first) = runs.get(&job) {
                    notes.push(format!(
                        "{place}: skipped this run, which gives the same claim as {first}"
                    ));
                    continue;
                }
                runs.insert(job, place);
            }
            let name = names.give(&mut request);
            claims.push(claim::write(&mut request, &name, options, &mut allow));
            notes.extend(request.notes.lines());
        }
        Ok(Self { claims: claims.join("---\n"), notes, needs: allow.needs(&options.namespace) })
    }
}
