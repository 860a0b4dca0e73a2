//! The places and services that a request shows its job using, as far as its own role uses them.

use std::collections::{BTreeMap, BTreeSet};

use function_emr_core::aws::{Release, S3Uri};
use function_emr_core::spark::{
    self, Argument, Clients, Place, Property, Service, Use, suggests_writing,
};
use serde_json::Value;

use super::request::Request;
use crate::object::Object;

/// A place in S3.
pub(super) struct UsedPlace {
    pub uri: String,
    pub usage: Use,
    /// What names it, in words: an option, a property or an argument.
    pub source: String,
}

#[derive(Default)]
pub(super) struct Uses {
    pub places: Vec<UsedPlace>,
    /// Each service, and the first thing that names it.
    pub services: BTreeMap<Service, String>,
    /// The name and value of each option or property that seems to name a database.
    pub databases: Vec<(String, String)>,
    /// Whether a client is set up to assume a role.
    pub assumes_role: bool,
}

impl Uses {
    pub fn of(request: &Request<'_>) -> Self {
        let properties = properties(request);
        let release = request.fields.text(&["releaseLabel"]).parse::<Release>().ok();
        let mut clients = Clients::of(release.as_ref());
        properties.iter().for_each(|property| clients.set(&property.name, &property.value));

        let mut uses = Self::default();
        for property in &properties {
            let Property { name, value } = property;
            uses.add(&format!("`{name}`"), (name, value), property.places(), &clients);
            uses.assumes_role |= value.contains("AssumeRole") || value.contains("AssumedRole");
        }
        let words = request.driver.list(&["entryPointArguments"]).iter();
        let words: Vec<_> = words.map(|word| word.text(&[]).to_owned()).collect();
        let mut arguments = Argument::of_job(&words);
        // A negative number is no option.
        let is_number =
            |name: &str| name.strip_prefix('-').is_some_and(|it| it.starts_with(char::is_numeric));
        arguments.iter_mut().filter(|it| is_number(it.name)).for_each(|it| it.name = "");
        for (index, Argument { name, value, places, .. }) in arguments.iter().enumerate() {
            uses.add(&source(index, name), (name, value), places.clone(), &clients);
        }
        uses.add_bare_buckets(request.driver.text(&["entryPoint"]), &arguments);
        uses.add_output_prefixes(&arguments);
        uses
    }

    fn add(
        &mut self,
        source: &str,
        (name, value): (&str, &str),
        places: Vec<Place<'_>>,
        clients: &Clients<'_>,
    ) {
        for place in places.into_iter().filter(|it| clients.own_role_uses(it.name, it.uri())) {
            let usage = match place.usage {
                Use::Unknown | Use::Output if names_a_list(place.name) => Use::Unknown,
                Use::Unknown => by_path(place.name, place.uri()),
                usage => usage,
            };
            self.places.push(UsedPlace { uri: place.uri().into(), usage, source: source.into() });
        }
        for service in Service::named_by(name, value) {
            if clients.own_role_calls(name, &service) {
                self.services.entry(service).or_insert_with(|| source.into());
            }
        }
        // Hudi's `--hoodie-conf` takes a property.
        let (name, value) = value.split_once('=').unwrap_or((name, value));
        let endings = ["database", "default-namespace", "-db"];
        if endings.iter().any(|ending| name.to_ascii_lowercase().ends_with(ending)) {
            self.databases.push((name.into(), value.into()));
        }
    }

    /// Adds the buckets that arguments name without `s3://`. A word is taken for one if its option
    /// says so, if the request names that bucket elsewhere, or if a folder's key follows it.
    fn add_bare_buckets(&mut self, entry_point: &str, arguments: &[Argument<'_>]) {
        let uris = self.places.iter().map(|place| place.uri.as_str()).chain([entry_point]);
        let bucket = |uri: &str| Some(uri.parse::<S3Uri>().ok()?.bucket().to_owned());
        let known: BTreeSet<_> = uris.filter_map(bucket).collect();
        for (index, Argument { name, value, .. }) in arguments.iter().enumerate() {
            let next = arguments.get(index + 1).filter(|it| name.is_empty() && it.name.is_empty());
            let key = next.map(|it| it.value).filter(|it| it.ends_with('/') && !it.contains(':'));
            let is_bucket = name.to_ascii_lowercase().ends_with("bucket")
                || known.contains(*value)
                || (key.is_some() && value.contains('-') && value.starts_with(char::is_lowercase));
            let uri = format!("s3://{value}/{}", key.unwrap_or_default());
            if is_bucket && S3Uri::of_bucket(value).is_ok() && uri.parse::<S3Uri>().is_ok() {
                let source = format!("{} (as a bucket)", source(index, name));
                self.places.push(UsedPlace { usage: by_path(name, &uri), uri, source });
            }
        }
    }

    /// Adds what an option such as `--output-prefix` names, if just one option names a bucket.
    fn add_output_prefixes(&mut self, arguments: &[Argument<'_>]) {
        let ending = |ending| {
            arguments.iter().filter(move |it| it.name.to_ascii_lowercase().ends_with(ending))
        };
        let [bucket] = Vec::from_iter(ending("bucket"))[..] else { return };
        for Argument { name, value, .. } in ending("prefix") {
            let uri = format!("s3://{}/{value}", bucket.value);
            let is_key = !value.is_empty() && !value.contains(':');
            if is_key && suggests_writing(name) && S3Uri::of_bucket(bucket.value).is_ok() {
                let source = format!("`{name}` (in `{}`)", bucket.name);
                self.places.push(UsedPlace { uri, usage: Use::Output, source });
            }
        }
    }
}

fn source(index: usize, name: &str) -> String {
    if name.is_empty() { format!("`args[{index}]`") } else { format!("`{name}`") }
}

/// Whether a name is that of a file which says what to work on, as `--target-list` is.
fn names_a_list(name: &str) -> bool {
    ["list", "ids", "names"].iter().any(|ending| name.to_ascii_lowercase().ends_with(ending))
        && !name.contains("out")
}

/// What the key suggests, as `checkpoints/` and `out` do. An option such as `--input` outweighs it.
fn by_path(name: &str, uri: &str) -> Use {
    let key = uri.splitn(4, '/').nth(3).unwrap_or_default();
    let reads = matches!(name.trim_start_matches('-'), "i" | "in" | "from");
    if !reads && suggests_writing(&format!("{key} {name}")) { Use::Output } else { Use::Unknown }
}

/// Every property that is in force, and every file that is fetched: the classifications, and then
/// the line, which wins.
fn properties(request: &Request<'_>) -> Vec<Property> {
    let mut all = Vec::new();
    let overrides = request.fields.list(&["configurationOverrides", "applicationConfiguration"]);
    in_classifications(overrides, &mut all);
    // An option with one dash, such as `-i`, comes apart from its value, and both without a name.
    let mut option = String::new();
    for Property { name, value } in spark::properties_in(request.line.text(&["submitParameters"])) {
        let next =
            if name.is_empty() && value.starts_with('-') { value.clone() } else { "".into() };
        all.push(Property { name: if name.is_empty() { option } else { name }, value });
        option = next;
    }
    all.extend(in_map(&request.line, "sparkConf"));
    let mut later = BTreeSet::new();
    let is_fetched =
        |it: &Property| it.places().iter().any(|it| matches!(it.usage, Use::Fetched(_)));
    all.reverse();
    all.retain(|it| {
        !it.name.starts_with("spark.") || later.insert(it.name.clone()) || is_fetched(it)
    });
    all.reverse();
    all
}

fn in_classifications(list: &[Value], all: &mut Vec<Property>) {
    for classification in list {
        all.extend(in_map(classification, "properties"));
        in_classifications(classification.list(&["configurations"]), all);
    }
}

fn in_map(object: &Value, field: &str) -> Vec<Property> {
    let entries = object.at(&[field]).entries(&[]);
    entries.map(|(name, it)| Property { name: name.clone(), value: it.text(&[]).into() }).collect()
}
