//! A claim's `access`, with a comment on each guess, and on each thing that is left to fill in.

use std::collections::BTreeMap;

use function_emr_core::aws::{Database, KeyArn, S3Uri};
use function_emr_core::schedule::first_variable;
use function_emr_core::spark::{Service, Use, suggests_writing, unfilled_variable};

use super::page::Page;
use super::request::Request;
use super::uses::{UsedPlace, Uses};
use crate::object::Object;

/// The entries of a list, each with its comment, which may be empty.
pub(super) type Entries = BTreeMap<String, String>;

#[derive(Default)]
pub(super) struct Access {
    pub read: Entries,
    pub write: Entries,
    pub read_databases: Entries,
    pub write_databases: Entries,
    pub keys: Entries,
    pub secrets: Entries,
    pub roles: Entries,
    /// The files that the job fetches, which are granted without an entry.
    pub files: Vec<String>,
    /// What only the user can fill in: a comment, and the lines to complete.
    missing: Vec<(String, Vec<String>)>,
}

impl Access {
    /// Also notes that something is left to fill in.
    pub fn of(request: &mut Request<'_>) -> Self {
        let uses = Uses::of(request);
        let mut access = Self::default();
        access.files.push(request.driver.text(&["entryPoint"]).into());
        uses.places.iter().for_each(|place| access.add_place(place));
        access.read.retain(|uri, _| !access.write.contains_key(uri));
        uses.services
            .iter()
            .for_each(|(service, source)| access.add_service(service, source, &uses));
        if !access.missing.is_empty() {
            request.notes.add("", "`access` is incomplete; see each TODO in the claim");
        }
        access
    }

    fn add_place(&mut self, UsedPlace { uri, usage, source }: &UsedPlace) {
        let (list, comment) = match usage {
            Use::Fetched(_) => return self.files.push(uri.clone()),
            Use::EventLog | Use::Written(_) => (&mut self.write, String::new()),
            Use::Warehouse => (
                &mut self.write,
                format!("Guessed: {source} holds tables. Narrow it to the job's."),
            ),
            Use::Output => (&mut self.write, format!("Guessed: {source} looks like an output.")),
            Use::Unknown => (
                &mut self.read,
                format!("Guessed: {source} is only read. If not, move it to `write`."),
            ),
        };
        let folder = before_pattern(uri);
        let has_variable = unfilled_variable(folder).is_some();
        match folder.parse::<S3Uri>() {
            // AWS's samples are granted without an entry.
            Ok(place) if place.sample_region().is_some() => {}
            Ok(place) if place.non_bucket_kind().is_some() => {
                self.lacks(format!("{source} names `{uri}`, which only a policy can allow"), &[]);
            }
            Err(problem) if !has_variable => {
                self.lacks(format!("{source} names `{uri}`, which {problem}"), &[]);
            }
            _ => _ = list.entry(folder.into()).or_insert(comment),
        }
    }

    fn add_service(&mut self, service: &Service, source: &str, uses: &Uses) {
        match service {
            Service::Glue(account) => {
                let catalog = account.as_ref().map(|it| format!("{it}:")).unwrap_or_default();
                self.add_databases(&catalog, source, &uses.databases);
            }
            // The key that AWS manages for a service admits the whole account.
            Service::Key { name, .. } if name.contains("alias/aws/") => {}
            Service::Key { name, .. } if name.parse::<KeyArn>().is_ok() => {
                self.keys.insert(name.clone(), String::new());
            }
            Service::Key { name, .. } => self.lacks(
                format!("{source} names the key `{name}`, and a grant needs the key's own ARN"),
                &["kmsKeyArns: [KEY_ARN]"],
            ),
            Service::Secret(arn) => {
                let comment = format!("Guessed: {source} names it.");
                self.secrets.insert(arn.to_string(), comment);
            }
            Service::Role(arn) if uses.assumes_role => {
                self.roles.insert(arn.to_string(), String::new());
            }
            Service::Role(arn) => self.lacks(
                format!(
                    "{source} names a role, but no client is set up to assume it. If the job does, \
                     add this, which the platform team must allow too"
                ),
                &[&format!("assumeRoleArns: [\"{arn}\"]")],
            ),
            Service::Other(what) => self.lacks(
                format!("{source} needs {what}, which only an existing policy can allow"),
                &["policyArns: [POLICY_ARN]"],
            ),
        }
    }

    /// `catalog` is what the names of its databases begin with.
    fn add_databases(&mut self, catalog: &str, source: &str, named: &[(String, String)]) {
        let mut is_any_named = false;
        for (name, value) in named {
            let Ok(database) = format!("{catalog}{value}").parse::<Database>() else { continue };
            let writes = suggests_writing(name) || name.contains("sync");
            let list = if writes { &mut self.write_databases } else { &mut self.read_databases };
            let comment = format!("Guessed: `{name}` names it. Check the mode, and add any other.");
            list.insert(database.to_string(), comment);
            is_any_named = true;
        }
        if !is_any_named {
            let list = |mode| format!("  {mode}: [\"{catalog}DATABASE\"]");
            self.lacks(
                format!(
                    "{source} opens Glue, and the request does not say which databases. Fill them \
                     in, and add their folders in S3"
                ),
                &["glue:", &list("read"), &list("write")],
            );
        }
    }

    fn lacks(&mut self, what: String, lines: &[&str]) {
        let end = if lines.is_empty() { '.' } else { ':' };
        self.missing
            .push((format!("TODO: {what}{end}"), lines.iter().map(|&it| it.into()).collect()));
    }

    /// Writes it as a field of the spec.
    pub fn write(&self, page: &mut Page) {
        let s3 = [("read", &self.read), ("write", &self.write)];
        let glue = [("read", &self.read_databases), ("write", &self.write_databases)];
        let arns = [
            ("kmsKeyArns", &self.keys),
            ("secretArns", &self.secrets),
            ("assumeRoleArns", &self.roles),
        ];
        let has_any = |lists: &[(&str, &Entries)]| lists.iter().any(|(_, it)| !it.is_empty());
        let has_entries = has_any(&s3) || has_any(&glue) || has_any(&arns);
        if has_entries {
            page.comment(1, "Only what the request shows. Add the data that the job's code names.");
            page.open(1, "access");
        } else {
            page.comment(1, "The request shows no data. Add any that the job's code names.");
            page.commented_out(1, "access:");
        }
        write_lists(page, 2, &s3);
        if has_any(&glue) {
            page.open(2, "glue");
            write_lists(page, 3, &glue);
        }
        write_lists(page, 2, &arns);
        for (comment, lines) in &self.missing {
            page.comment(2, comment);
            lines.iter().for_each(|line| page.commented_out(2, line));
        }
    }
}

fn write_lists(page: &mut Page, depth: usize, lists: &[(&str, &Entries)]) {
    for (key, entries) in lists.iter().filter(|(_, entries)| !entries.is_empty()) {
        page.open(depth, key);
        for (entry, comment) in *entries {
            if !comment.is_empty() {
                page.comment(depth, comment);
            }
            page.item(depth, entry);
        }
    }
}

/// The folder above the first wildcard, or the first variable that Spark fills in. A grant takes
/// neither. A variable that the user is to fill in stays.
fn before_pattern(uri: &str) -> &str {
    const PATTERN: [char; 4] = ['*', '?', '[', '{'];
    // `access` cannot hold a `$(date)`, even one that is plain text.
    let before_variable = first_variable(uri).and_then(|it| uri.split_once(it));
    let before_variable = before_variable.and_then(|(it, _)| it.get(..=it.rfind('/')?));
    let uri = before_variable.filter(|it| !it.ends_with("://")).unwrap_or(uri);
    let mut rest = uri;
    while let Some((before, after)) = unfilled_variable(rest).and_then(|it| rest.split_once(it))
        && !before.contains(PATTERN)
    {
        rest = after;
    }
    let start = rest.find(PATTERN).and_then(|index| uri.get(..uri.len() - rest.len() + index));
    start.and_then(|start| uri.get(..=start.rfind('/')?)).unwrap_or(uri)
}
