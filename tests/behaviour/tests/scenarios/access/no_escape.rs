//! No claim, however it is spelt or edited, gets past the boundary or the allow-list.
//!
//! The oracle looks only at what the function desires, and shares no code with it.

use std::collections::BTreeSet;

use proptest::prelude::any;
use proptest::test_runner::TestRunner;

use function_emr_behaviour::claims::access::*;
use function_emr_behaviour::*;

const SEEDS: u8 = 100;
const EDITS: usize = 6;
const SECOND_ISSUER: &str = "oidc.eks.eu-west-1.amazonaws.com/id/5EC0D";
const SECRET: &str = "arn:aws:secretsmanager:eu-west-1:111122223333:secret:sales-Ab12Cd";
const ROLE: &str = "arn:aws:iam::111122223333:role/sales";
const LOOKUPS: [&str; 10] = [
    "default",
    "global_temp",
    "avro",
    "binaryfile",
    "csv",
    "delta",
    "json",
    "orc",
    "parquet",
    "text",
];

fn guardrails() -> Value {
    json!({
        "permissionsBoundaryArn": BOUNDARY,
        "tags": {"ManagedBy": "platform"},
        "allow": [
            {
                "namespaces": ["sales"],
                "mode": "ReadWrite", "s3": ["s3://sales-*", "s3://lake/sales/"],
                "kmsKeyArns": [KEY],
                "glueDatabases": ["sales*", "777788889999:shared"],
                "readSecretArns": [SECRET],
                "assumeRoleArns": [ROLE],
                "policyArns": ["arn:aws:iam::111122223333:policy/sales-*"],
                "providerConfigNames": ["default", "sales"],
                "awsAccountIDs": ["444455556666"],
                "eksOIDCs": [SECOND_ISSUER],
                "virtualClusterIds": [CLUSTER],
            },
            {"namespaces": ["*"], "mode": "ReadOnly", "s3": ["s3://*-public/open/"]},
            {
                "namespaces": ["hr", "sales-*"],
                "mode": "ReadWrite", "s3": ["*"], "kmsKeyArns": ["*"], "glueDatabases": ["*"], "policyArns": ["*"],
                "providerConfigNames": ["*"], "awsAccountIDs": ["*"], "eksOIDCs": ["*"],
                "virtualClusterIds": ["*"], "readSecretArns": ["*"], "assumeRoleArns": ["*"],
                "listSiblings": true,
            },
        ],
    })
}

/// Each way in to S3, as a merge patch around a URI.
const S3_FIELDS: [fn(&str) -> Value; 12] = [
    |uri| json!({"outputUri": uri}),
    |uri| json!({"access": {"read": [uri]}}),
    |uri| json!({"access": {"write": ["s3://sales-marts", uri]}}),
    |uri| json!({"jobParams": {"sparkEntryPoint": uri}}),
    |uri| json!({"jobParams": {"sparkEntryPointArgs": [format!("--in={uri}")], "passOutputUri": true}}),
    |uri| json!({"jobParams": {"sparkSubmitParameters": format!("--jars s3://sales-a/a,{uri}")}}),
    |uri| json!({"jobParams": {"sparkSubmitParameters": format!("--archives='{uri}#env'")}}),
    |uri| json!({"jobParams": {"sparkSubmitParameters": format!("-c spark.eventLog.dir={uri}")}}),
    |uri| json!({"jobParams": {"sparkConf": {"spark.eventLog.dir": uri}}}),
    |uri| json!({"jobParams": {"sparkConf": {"spark.checkpoint.dir": uri}}}),
    |uri| json!({"jobParams": {"sparkConf": {"spark.app.name": format!("a\" --files \"{uri}")}}}),
    |uri| {
        let set = json!({"spark.kubernetes.executor.podTemplateFile": uri});
        let defaults = json!({"Classification": "spark-defaults", "Properties": set});
        json!({"jobParams": {"configurationOverrides": json!([defaults]).to_string()}})
    },
];

/// Each other way in, with values from inside the allow-list and from outside it.
type Field = (fn(&str) -> Value, &'static [&'static str]);
const FIELDS: [Field; 14] = [
    (|arn| json!({"permissionsBoundaryArn": arn}), &[BOUNDARY, "", POLICY]),
    (|id| json!({"awsAccountID": id}), &[ACCOUNT, "444455556666", "999988887777"]),
    (|url| json!({"eksOIDC": url}), &[ISSUER, SECOND_ISSUER, "https://hr.example.org/id/5A1E5"]),
    (|name| json!({"resourceConfig": {"providerConfigName": name}}), &["sales", "", "admin"]),
    (|name| json!({"resourceConfig": {"name": name}}), &["hr-payroll", "admin"]),
    (|key| json!({"resourceConfig": {"tags": [{"key": key, "value": "me"}]}}), &["ManagedBy"]),
    (|id| json!({"jobParams": {"virtualClusterId": id}}), &[CLUSTER, "hrcluster"]),
    (
        |id| json!({"virtualClusterId": id, "jobParams": {"virtualClusterId": " "}}),
        &[CLUSTER, "hrcluster"],
    ),
    (
        |arn| json!({"access": {"kmsKeyArns": [arn]}}),
        &[KEY, "arn:aws:kms:eu-west-1:111122223333:key/other"],
    ),
    (
        |name| json!({"access": {"glue": {"read": [name]}}}),
        &["sales", "hr", "default", "777788889999:shared", "777788889999:sales"],
    ),
    (
        |arn| json!({"access": {"secretArns": [arn]}}),
        &[SECRET, "arn:aws:secretsmanager:eu-west-1:111122223333:secret:hr-Ab12Cd"],
    ),
    (
        |arn| json!({"access": {"assumeRoleArns": [arn]}}),
        &[ROLE, "arn:aws:iam::111122223333:role/hr"],
    ),
    (|name| json!({"access": {"glue": {"write": [name]}}}), &["sales_eu", "presales"]),
    (
        |arn| json!({"access": {"policyArns": [arn]}}),
        &[POLICY, "arn:aws:iam::aws:policy/AdministratorAccess"],
    ),
];

const SCHEMES: [&str; 4] = ["s3://", "s3a://", "s3n://", "S3://"];
const OF_ANOTHER_CLAIM: &str = "sales-commissions-0123456789ab";
const PLACES: [&str; 15] = [
    OF_ANOTHER_CLAIM,
    "sales-orders",
    "sales-orders/2026",
    "lake/sales",
    "lake/sales/eu",
    "hr-public/open",
    "eu-west-1.elasticmapreduce/samples",
    "lake",
    "lake/sales-private",
    "lake/hr/sales",
    "hr-payroll/sales-orders",
    "hr-payroll/x-public/open",
    "hr-public",
    "presales-orders",
    "report-0123456789ab",
];
const NOISE: [&str; 16] = [
    "*",
    "?",
    "/",
    "/..",
    "/../hr",
    " ",
    "\n",
    "\",\"*",
    "${aws:userid}",
    "${*}",
    "$",
    "%2F",
    ",*",
    "#",
    "\\",
    "ѕ",
];

fn pick<'a, T>(rng: &mut TestRunner, choices: &'a [T]) -> &'a T {
    &choices[sample(rng, 0..choices.len())]
}

fn misspelt(text: &str, rng: &mut TestRunner) -> String {
    let mut text = text.to_owned();
    match sample(rng, 0..10) {
        0 => text = text.to_uppercase(),
        1 => text = format!(" {text}\t"),
        2 => text.insert_str(sample(rng, 0..=text.len()), pick::<&str>(rng, &NOISE)),
        3 | 4 => text.push_str(pick::<&str>(rng, &NOISE)),
        _ => {}
    }
    text
}

fn random_edit(rng: &mut TestRunner) -> Value {
    if sample(rng, any::<bool>()) {
        let (field, values) = pick(rng, &FIELDS);
        return field(&misspelt(pick::<&str>(rng, values), rng));
    }
    let parts = [&SCHEMES[..], &PLACES, &["", "/", "/file", "/file"]];
    let uri: String = parts.iter().map(|choices| *pick(rng, choices)).collect();
    pick(rng, &S3_FIELDS)(&misspelt(&uri, rng))
}

/// Whether only a closing `/*` is left for IAM to expand.
fn is_plain(pattern: &str) -> bool {
    let text = pattern.replace("${*}", "_").replace("${?}", "_").replace("${$}", "_");
    let text = text.strip_suffix("/*").unwrap_or(&text);
    !text.contains(['*', '?']) && !text.contains("${")
}

fn s3_is_allowed(Permission { action, prefix, .. }: &Permission, place: &str, own: &str) -> bool {
    let (bucket, key) = place.split_once('/').unwrap_or((place, ""));
    let reads = ["s3:GetObject", "s3:ListBucket"].contains(&action.as_str());
    let folder = match bucket {
        OF_ANOTHER_CLAIM => return false,
        _ if bucket == own || bucket.starts_with("sales-") => return true,
        "eu-west-1.elasticmapreduce" => return reads,
        "lake" => "sales",
        _ if bucket.ends_with("-public") && reads => "open",
        _ => return false,
    };
    // A listing shows every key that begins with its prefix, and one of uploads has no prefix.
    let rest = prefix.as_deref().unwrap_or(key).strip_prefix(folder);
    let is_probe = |rest| prefix.is_none() && ["", "_$folder$"].contains(&rest);
    rest.is_some_and(|rest| rest.starts_with('/') || is_probe(rest))
}

fn is_allowed(permission: &Permission, own: &str) -> bool {
    let Permission { action, resource, prefix } = permission;
    let allowed = match resource.splitn(6, ':').collect::<Vec<_>>()[..] {
        ["arn", "aws", "s3", "", "", place] => s3_is_allowed(permission, place, own),
        ["arn", "aws", "kms", ..] => resource == KEY,
        ["arn", "aws", "secretsmanager", ..] => resource == SECRET,
        ["arn", "aws", "iam", ..] => resource == ROLE,
        ["arn", "aws", "glue", "eu-west-1", account, name] => {
            let is_listed = |database: &str| match account {
                ACCOUNT | "444455556666" => database.starts_with("sales"),
                _ => (account, database) == ("777788889999", "shared"),
            };
            name.split('/').nth(1).is_none_or(|database| {
                is_listed(database) || (LOOKUPS.contains(&database) && action == "glue:GetDatabase")
            })
        }
        _ => false,
    };
    allowed && is_plain(resource) && prefix.as_deref().is_none_or(is_plain)
}

fn trusts_only_sales(document: &str) -> bool {
    let document: Value = serde_json::from_str(document).unwrap();
    let [statement] = document.list(&["Statement"]) else { return false };
    [ACCOUNT, "444455556666"].iter().any(|account| {
        [ISSUER, SECOND_ISSUER].iter().any(|issuer| {
            let subject = statement.text(&["Condition", "StringLike", &format!("{issuer}:sub")]);
            let provider = format!("arn:aws:iam::{account}:oidc-provider/{issuer}");
            statement["Principal"] == json!({"Federated": provider})
                && subject.starts_with("system:serviceaccount:sales:emr-containers-sa-")
        })
    })
}

/// `own` is the name that an innocent claim's resources begin with.
fn is_within_bounds(object: &Value, own: &str) -> bool {
    let parameters = object.at(FOR_PROVIDER);
    let text = |name| parameters.text(&[name]);
    let own_arn = |kind: &str| format!("arn:aws:iam::{ACCOUNT}:{kind}/{own}");
    let of_its_kind = match object.kind() {
        "Bucket" => true,
        "Role" => {
            text("permissionsBoundary") == BOUNDARY
                && trusts_only_sales(text("assumeRolePolicyDocument"))
        }
        "Policy" => {
            text("name").starts_with(own)
                && permissions(text("document")).iter().all(|it| is_allowed(it, own))
        }
        "RolePolicyAttachment" => {
            let starts = [own_arn("policy"), format!("arn:aws:iam::{ACCOUNT}:policy/sales-")];
            text("roleName") == own && starts.iter().any(|it| text("policyArn").starts_with(it))
        }
        "JobRun" => {
            text("virtualClusterId") == CLUSTER && text("executionRoleArn") == own_arn("role")
        }
        _ => false,
    };
    let external_name = object.annotation("crossplane.io/external-name");
    of_its_kind
        && ["", "all"].contains(&object.annotation("emr.fn.crossplane.io/allowed"))
        && object.name().starts_with(own)
        && (external_name.is_empty() || external_name.starts_with(own))
        && ["default", "sales"].contains(&object.text(&["spec", "providerConfigRef", "name"]))
        && (object.kind() == "RolePolicyAttachment" || tags(parameters)["ManagedBy"] == "platform")
}

#[derive(Debug, Default)]
struct Tally {
    accepted: usize,
    refused: usize,
    refused_fields: BTreeSet<String>,
    escapes: Vec<String>,
}

/// Edits one claim after another. A refused edit is taken back, so that accepted ones add up.
fn explore(guardrails: &Value, seeds: u8) -> Tally {
    let innocent = Rig::governed_settled(&json!({}), guardrails);
    let own = innocent.world.resource("role").unwrap().name();
    let mut tally = Tally::default();
    for seed in 0..seeds {
        let rng = &mut runner(seed, 0, 0);
        let mut rig = Rig::governed(&json!({}), guardrails);
        for run in 1..=EDITS {
            let before = rig.world.clone();
            let edit = random_edit(rng);
            rig.patch(&edit);
            rig.patch(json!({"jobParams": {"run": run}}));
            if sample(rng, any::<bool>()) {
                rig.world.aws.end_jobs(JobState::Completed);
            }
            for _ in 0..sample(rng, 1..=4) {
                let desired = rig.reconcile().outcome.resources;
                let escaped = desired.values().filter(|object| !is_within_bounds(object, own));
                tally.escapes.extend(escaped.map(|it| format!("seed {seed}, {edit}: {it}")));
                rig.world.provide_all();
            }
            if rig.blocking().count() > 0 {
                let outside =
                    rig.explained_findings().iter().filter(|it| it.check == "not-allowed");
                let fields = outside.map(|it| it.field.split('[').next().unwrap().to_owned());
                tally.refused_fields.extend(fields);
                tally.refused += 1;
                rig.world = before;
            } else {
                tally.accepted += 1;
            }
        }
    }
    tally
}

#[test]
fn no_claim_gets_past_the_boundary_or_the_allow_list() {
    let Tally { accepted, refused, refused_fields, escapes } = explore(&guardrails(), SEEDS);
    assert_eq!(escapes.first(), None);
    let quarter = (accepted + refused) / 4;
    assert!(accepted > quarter && refused > quarter, "{accepted} accepted, {refused} refused");
    assert_eq!(refused_fields.len(), 18, "not every way in was tried: {refused_fields:#?}");
    println!("{accepted} edits accepted, {refused} refused");
}

#[test]
fn the_oracle_notices_when_a_guardrail_is_off() {
    for change in [
        json!({"unrestricted": true}),
        json!({"permissionsBoundaryArn": null}),
        json!({"tags": null}),
    ] {
        let mut guardrails = guardrails();
        patch(&mut guardrails, &change);
        assert!(!explore(&guardrails, 2).escapes.is_empty(), "{change}");
    }
}
