//! The defaults that only a SparkJob or SparkRole takes. `$(namespace)` in them stands for the
//! claim's namespace, so that one line serves every team and still keeps them apart.

use jiff::SignedDuration;

use crate::api::{self, Allow, AllowMode, CloudWatchLogs, DefaultLogs};
use crate::aws::{S3Uri, checked_text, valid_if};
use crate::checks::{Check, Findings};
use crate::spark::{LogPlaces, Property, Use};
use crate::text::{made_of, present, shown};

const NAMESPACE: &str = "$(namespace)";

/// The namespace that the defaults are tried out with, so that all claims find the same mistakes.
const SAMPLE: &str = "sales";

checked_text!(
    /// How long a run may take, in the spelling that provider-emr takes.
    Timeout,
    |text| {
        let rest = [('h', 6), ('m', 8), ('s', 9)].into_iter().fold(text, |rest, (unit, digits)| {
            let is_number = |it: &str| made_of(it, 1..=digits, "") && it.parse::<u32>().is_ok();
            let part = rest.split_once(unit).filter(|(number, _)| is_number(number));
            part.map_or(rest, |(_, rest)| rest)
        });
        valid_if(
            rest.is_empty() && text.contains(|c| ('1'..='9').contains(&c)),
            text,
            "is not a length of time; write whole hours, minutes and seconds, as in `90s`, `2h30m` or, for two days, `48h`",
        )
    }
);

impl Timeout {
    pub fn length(&self) -> Option<SignedDuration> {
        self.as_str().parse().ok()
    }

    /// Whether it is longer than the one that is spelt `other`.
    pub fn is_longer_than(&self, other: &str) -> bool {
        self.length() > other.parse().ok()
    }
}

checked_text!(
    /// What the names of SparkRoles begin with. Without a `_` in it, no two prefixes, namespaces and
    /// names make the same role.
    RolePrefix,
    |text| match text.eq_ignore_ascii_case("emr") {
        true => Err("is refused, since AWS's own roles begin with `EMR_`; name the control plane, as in `prod`"),
        false => valid_if(
            made_of(text, 1..=32, "-"),
            text,
            "is not a prefix for roles; use up to 32 letters, digits and hyphens, as in `prod`",
        ),
    }
);

/// Those defaults, checked.
#[derive(Debug, Default)]
pub struct JobDefaults {
    /// Where they stand, such as `settings.defaults`.
    pub root: String,
    pub role_prefix: Option<RolePrefix>,
    pub timeout: Option<Timeout>,
    logs: DefaultLogs,
    spark_conf: Vec<(String, Property)>,
}

impl JobDefaults {
    /// Checks the values under the path `root`. Where the teams are to be `kept_apart`, each place
    /// that is written must be one namespace's alone.
    pub(super) fn check(
        root: &str,
        values: &api::Defaults,
        kept_apart: bool,
        findings: &mut Findings,
    ) -> Self {
        let at = |name: &str| format!("{root}.{name}");
        let (field, invalid) = (at("sparkConf"), Check::INVALID_FIELD);
        let defaults = Self {
            root: root.into(),
            role_prefix: findings.optional(&at("rolePrefix"), &values.role_prefix),
            timeout: findings.optional(&at("timeout"), &values.timeout),
            logs: values.logs.clone(),
            spark_conf: Property::read_map(&field, &values.spark_conf, invalid, findings),
        };
        defaults.logs(SAMPLE, findings);

        let DefaultLogs { s3, cloud_watch } = &defaults.logs;
        let group = cloud_watch.as_ref().and_then(|it| present(&it.group));
        for (name, place) in [("logs.s3", present(s3)), ("logs.cloudWatch.group", group)] {
            place.inspect(|place| check_place(&at(name), place, kept_apart, findings));
        }
        for ((field, filled), (_, template)) in
            defaults.spark_conf(SAMPLE).iter().zip(&defaults.spark_conf)
        {
            if filled.places().iter().any(|place| place.usage.is_always_written()) {
                check_place(field, &template.value, kept_apart, findings);
            }
        }
        defaults
    }

    /// Where the jobs of `namespace` log, unless they say.
    pub fn logs(&self, namespace: &str, findings: &mut Findings) -> LogPlaces {
        let fill = |text: &Option<String>| text.as_ref().map(|it| it.replace(NAMESPACE, namespace));
        let cloud_watch = self.logs.cloud_watch.as_ref().map(|it| CloudWatchLogs {
            group: fill(&it.group),
            stream_prefix: fill(&it.stream_prefix),
        });
        let field = format!("{}.logs", self.root);
        LogPlaces::read(&field, &fill(&self.logs.s3), cloud_watch.as_ref(), findings)
    }

    /// The Spark properties for the jobs of `namespace`, each with its field.
    pub fn spark_conf(&self, namespace: &str) -> Vec<(String, Property)> {
        let fill = |(field, Property { name, value }): &(String, Property)| {
            let value = value.replace(NAMESPACE, namespace);
            (field.clone(), Property { name: name.clone(), value })
        };
        self.spark_conf.iter().map(fill).collect()
    }

    /// The places that the defaults name for `namespace`, as entries of the allow-list. `read_only`
    /// are the places that its other entries name, and those are never among the ones to write to.
    pub(super) fn entries<'a>(
        &self,
        namespace: &str,
        read_only: impl Iterator<Item = &'a str>,
    ) -> Vec<Allow> {
        if self.logs == DefaultLogs::default() && self.spark_conf.is_empty() {
            return Vec::new();
        }
        let entry = |mode| Allow { mode: Some(mode), ..Allow::default() };
        let (mut read, mut written) = (entry(AllowMode::ReadOnly), entry(AllowMode::ReadWrite));
        let LogPlaces { folder, streams } = self.logs(namespace, &mut Findings::default());
        written.log_groups.extend(streams.map(|(_, streams)| streams.group.to_string()));
        let mut folders =
            Vec::from_iter(folder.map(|(_, it)| it.to_string()).zip(self.logs.s3.as_ref()));
        let mut shared: Vec<S3Uri> = read_only.flat_map(str::parse).collect();
        for ((_, filled), (_, template)) in self.spark_conf(namespace).iter().zip(&self.spark_conf)
        {
            // In an entry, a `*` would be a wildcard.
            for place in filled.places().into_iter().filter(|it| !it.uri().contains('*')) {
                match place.usage {
                    Use::Fetched(_) => {
                        read.s3.push(place.uri().into());
                        shared
                            .extend(place.file().filter(|_| template.value.contains(place.uri())));
                    }
                    usage if usage.is_always_written() => {
                        folders.push((place.uri().into(), &template.value))
                    }
                    _ => {}
                }
            }
        }
        // Under `s3://acme-$(namespace)/`, a namespace called `libs` must not come to own `acme-libs`.
        let is_shared = |own: S3Uri| shared.iter().any(|place| own.contains(place));
        folders.retain(|(_, template)| !yielded(template, namespace).is_some_and(is_shared));
        written.s3.extend(folders.into_iter().map(|(folder, _)| folder));
        vec![read, written]
    }
}

/// The bucket or folder in `template` whose name `namespace` decides.
fn yielded(template: &str, namespace: &str) -> Option<S3Uri> {
    let (start, rest) = template.trim().split_once(NAMESPACE)?;
    let end = rest.split('/').next()?.replace(NAMESPACE, namespace);
    format!("{start}{namespace}{end}/").parse().ok()
}

fn check_place(field: &str, place: &str, kept_apart: bool, findings: &mut Findings) {
    let problem = match place.replace(NAMESPACE, SAMPLE) {
        filled if filled.contains(['$', '*', '{']) => {
            "has a wildcard, or a variable that nothing fills in; only `$(namespace)` is known"
        }
        _ if kept_apart && !place.contains(NAMESPACE) => {
            "would let every team read and overwrite the others' files; put `$(namespace)` in it"
        }
        _ => return,
    };
    findings.invalid(field, format_args!("{} {problem}", shown(place)));
}
