//! The AWS services other than S3 that a property has Spark call.

use crate::aws::{Account, Arn, RoleArn, SecretArn};
use crate::text::{folded, made_of};

/// What begins the name of a property whose value EMR fetches from the secret that it names.
pub const SECRET_PREFIX: &str = "EMR.secret@";

/// Something in AWS that a job needs a grant on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Service {
    /// A Glue catalog: that of the account given, or else the job's own.
    Glue(Option<Account>),
    /// A KMS key.
    Key {
        /// Its ARN, ID or alias.
        name: String,
        /// Whether files are written with it.
        encrypts: bool,
    },
    /// A role to assume.
    Role(RoleArn),
    /// A secret in Secrets Manager.
    Secret(SecretArn),
    /// Something that only an existing policy can allow. The text says what.
    Other(&'static str),
}

/// Table formats lock with a table there.
const DYNAMO_DB: Service = Service::Other("a table in DynamoDB");

impl Service {
    /// The services that the property or option `name` names with `value`.
    pub fn named_by(name: &str, value: &str) -> Vec<Self> {
        // EMR fetches such a secret itself.
        if name.starts_with(SECRET_PREFIX) {
            return Vec::new();
        }
        // A value may set properties in turn, as Java's `-Dname=value` and Hudi's arguments do.
        let inner = value.split_whitespace().filter_map(|word| word.split_once('='));
        let mut services = Vec::new();
        for (name, value) in [(name, value.trim())].into_iter().chain(inner) {
            let name = folded(name);
            let named = [key(&name, value), glue(&name, value), dynamo_db(&name, value)];
            services.extend(named.into_iter().flatten());
            if assumes(&name) {
                services.extend(Arn::all_in(value).flat_map(str::parse).map(Self::Role));
            }
        }
        services.extend(Arn::all_in(value).filter_map(Self::with_arn));
        services
    }

    /// The service that a job must be calling if it names this ARN, under whatever name.
    fn with_arn(text: &str) -> Option<Self> {
        let arn = Arn::split(text)?;
        match arn.service {
            "kms" => Some(Self::Key { name: text.into(), encrypts: false }),
            "secretsmanager" => text.parse().ok().map(Self::Secret),
            "s3" if arn.resource.starts_with("accesspoint") => Some(Self::Other("an access point")),
            "s3tables" => Some(Self::Other("a table bucket")),
            "dynamodb" => Some(DYNAMO_DB),
            _ => None,
        }
    }
}

fn glue(name: &str, value: &str) -> Option<Service> {
    if name.ends_with("gluecatalogid") || name.ends_with("glueid") {
        return value.parse().ok().map(|account| Service::Glue(Some(account)));
    }
    let is_client = class_name(value)
        .is_some_and(|class| class.contains("GlueDataCatalog") || class.contains("GlueCatalog"));
    let is_type = (name.contains("catalog") && name.ends_with("type")) || name == "hivemetastore";
    let is_endpoint =
        name.contains("catalog") && name.ends_with("uri") && value.starts_with("https://glue.");
    (is_client || is_endpoint || (is_type && value.eq_ignore_ascii_case("glue")))
        .then_some(Service::Glue(None))
}

/// The key that EMRFS, S3A, Iceberg or Trino writes files with. The same properties may hold a key
/// of the customer's own, which is a secret and needs no grant.
fn key(name: &str, value: &str) -> Option<Service> {
    let endings = ["kmskeyid", "encryptionkey", "ssekey"];
    let encrypts = name.contains("s3") && endings.iter().any(|ending| name.ends_with(ending));
    let is_id = made_of(value, 36..=36, "-") && value.contains('-');
    let is_alias = value.starts_with("alias/") && made_of(value, 7..=256, "/_-");
    let is_arn = Arn::all_in(value).next() == Some(value);
    (encrypts && (is_id || is_alias || is_arn))
        .then(|| Service::Key { name: value.into(), encrypts })
}

/// Other roles that a job names are passed on, as Redshift's `aws_iam_role` is. `awsRoleArn` is how
/// a JAAS line for MSK names one.
fn assumes(name: &str) -> bool {
    name.contains("assume") || name.contains("stsrole") || matches!(name, "rolearn" | "awsrolearn")
}

fn dynamo_db(name: &str, value: &str) -> Option<Service> {
    let is_table =
        name.ends_with("locktable") || (name.contains("dynamodb") && name.contains("table"));
    let is_client = class_name(value).is_some_and(|class| folded(class).contains("dynamodb"));
    // EMRFS's consistent view keeps its listing in a table.
    let is_view = name.ends_with("fss3consistent") && value == "true";
    (is_table || is_client || is_view).then_some(DYNAMO_DB)
}

/// The last part of `value`, if that is a Java class's full name, or the last of a list of them.
fn class_name(value: &str) -> Option<&str> {
    let (_, class) = value.rsplit_once('.').filter(|_| made_of(value, 1..=1024, ".,_$"))?;
    class.starts_with(char::is_uppercase).then_some(class)
}
