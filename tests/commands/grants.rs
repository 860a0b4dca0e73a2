//! A plan's grants are what the roles have, which may not be what the claim asks for.

use std::fs::read_to_string;

use function_emr_preview::Object;
use serde_json::Value;

use crate::examples::observed;
use crate::{CLAIM, File, plan_of, run};

const JOB: &str = include_str!("../../examples/data-access/claim.yaml");
const SETTINGS: &str = "examples/data-access/settings.yaml";
const RUNNING: &str = "examples/data-access/observed/running.yaml";
const OLD_LAYOUT: &str = "tests/behaviour/src/claims/old-layout.yaml";

/// The entries of `grants` or `notGranted`, as `[ROLE] ACCESS RESOURCE`, sorted.
fn lines(plan: &Value, list: &str) -> Vec<String> {
    let line = |it: &Value| ["role", "access", "resource"].map(|field| it.text(&[field])).join(" ");
    let mut lines: Vec<_> = plan.list(&[list]).iter().map(|it| line(it).trim().into()).collect();
    lines.sort();
    lines
}

fn grant<'a>(plan: &'a Value, resource: &str) -> &'a Value {
    let found = plan.list(&["grants"]).iter().find(|it| it["resource"] == resource);
    found.unwrap_or_else(|| panic!("{resource} is not in {:#}", plan["grants"]))
}

fn settings(data: &str) -> File {
    File::new(&format!(
        "apiVersion: apiextensions.crossplane.io/v1beta1\nkind: EnvironmentConfig\n\
         metadata: {{name: function-emr}}\ndata: {data}\n"
    ))
}

#[test]
fn a_held_claim_shows_what_its_role_has_apart_from_what_it_asks_for() {
    let flags = ["--settings", SETTINGS, "--observed", RUNNING];
    let moved = JOB.replace("s3://sales-marts/revenue/", "s3://sales-new/");
    let held = format!("{moved}  permissionsBoundaryArn: none\n");
    let (status, plan) = plan_of(&held, &flags);
    assert_eq!((status, lines(&plan, "grants")), (1, lines(&plan_of(JOB, &flags).1, "grants")));
    assert_eq!(lines(&plan, "notGranted"), ["write s3://sales-new/"]);
    assert_eq!(grant(&plan, "s3://sales-marts/revenue/")["asked"], false);
    assert_eq!(grant(&plan, "s3://sales-refunds/")["field"], "spec.access.read[1]");

    let text = run(&[&["plan", "-"], &flags[..]].concat(), held).stdout;
    let (has, lacks) = text.split_once("Asked for, and not granted\n").expect(&text);
    assert!(
        has.contains("s3://sales-marts/revenue/        kept while the claim is held"),
        "{text}"
    );
    assert!(!has.contains("sales-new") && lacks.starts_with("  write  s3://sales-new/"), "{text}");
}

/// With unusable settings the function explains no grant, so each is read back from the policies.
#[test]
fn every_examples_grants_show_under_unusable_settings_and_for_a_refused_claim() {
    let unusable = settings("{guardrail: {}}");
    for (example, stage) in [
        ("data-access", "running"),
        ("wordcount", "running"),
        ("upjet", "running"),
        ("logs", "running"),
        ("irsa", "ready"),
        ("cluster", "ready"),
        ("cluster-fleets", "ready"),
        ("cluster-hive", "ready"),
    ] {
        let file = |name: &str| format!("examples/{example}/{name}.yaml");
        let stage = observed(example, stage);
        let (own, observed) = (file("settings"), stage.path().to_owned());
        let claim = read_to_string(file("claim")).unwrap();
        let plan =
            |claim, settings| plan_of(claim, &["--settings", settings, "--observed", &observed]);
        let (status, valid) = plan(&claim, &own);
        assert_eq!((status, lines(&valid, "notGranted")), (0, vec![]), "{example}");
        assert_ne!(lines(&valid, "grants"), [""; 0], "{example}");
        assert!(valid.list(&["grants"]).iter().all(|it| it["asked"] == true), "{valid:#}");
        let refused = format!("{claim}unknown: 1\n");
        for (status, held) in [plan(&claim, unusable.path()), plan(&refused, &own)] {
            assert_eq!((status, lines(&held, "grants")), (1, lines(&valid, "grants")), "{example}");
        }
    }
}

#[test]
fn the_old_layouts_nested_policies_are_read_with_all_that_they_allow() {
    let expected = [
        "read s3://sales-jobs/",
        "s3:PutLifecycleConfiguration arn:aws:s3:::orders-x7k2p-bucket",
        "s3:PutObjectAcl arn:aws:s3:::orders-x7k2p-bucket/*",
        "write s3://orders-x7k2p-bucket/",
    ];
    for data in ["{guardrails: {unrestricted: true}}", "{}", "{guardrail: {}}"] {
        let settings = settings(data);
        let flags = ["plan", "--observed", OLD_LAYOUT, "--settings", settings.path(), "-o", "json"];
        let plans: Value = serde_json::from_str(&run(&flags, "").stdout).unwrap();
        assert_eq!(lines(&plans["plans"][0], "grants"), expected, "{data}");
    }
}

#[test]
fn a_statement_that_the_function_never_writes_is_shown_as_it_is() {
    let statement = r#"[{"Effect":"Allow","Action":"s3:*","Resource":"arn:aws:s3:::hr-*"},"#;
    let export = read_to_string(RUNNING).unwrap();
    let edited = export.replace(r#""Statement":["#, &format!(r#""Statement":{statement}"#));
    assert_ne!(edited, export);
    let (observed, unusable) = (File::new(&edited), settings("{guardrail: {}}"));
    let (_, plan) = plan_of(JOB, &["--settings", unusable.path(), "--observed", observed.path()]);
    assert_eq!(grant(&plan, "arn:aws:s3:::hr-*")["access"], "s3:*");
}

#[test]
fn a_policy_that_is_not_attached_gives_nothing() {
    let observed = "examples/data-access/observed/wave-2.yaml";
    let held = format!("{JOB}  permissionsBoundaryArn: none\n");
    let (_, plan) = plan_of(&held, &["--settings", SETTINGS, "--observed", observed]);
    assert_eq!((lines(&plan, "grants").len(), lines(&plan, "notGranted").len()), (0, 9));
}

#[test]
fn what_the_allow_list_refuses_is_not_granted() {
    let claim = read_to_string("examples/guardrails/claim.yaml").unwrap();
    let claim = claim.replace("s3://shared-libs/", "s3://hr-payroll/");
    let stage = observed("guardrails", "running");
    let observed = stage.path();
    let flags = ["--settings", "examples/guardrails/settings.yaml", "--observed", observed];
    let (_, plan) = plan_of(&claim, &flags);
    assert_eq!(plan["findings"][0]["check"], "not-allowed");
    assert!(!plan["grants"].to_string().contains("hr-payroll"), "{:#}", plan["grants"]);
    assert!(plan["notGranted"].to_string().contains("hr-payroll"), "{plan:#}");
}

#[test]
fn what_full_policies_leave_out_is_not_granted() {
    let folder = format!("s3://state/{}/", "x".repeat(900));
    let policies = (0..9).map(|n| format!("arn:aws:iam::111122223333:policy/p{n}"));
    let claim = format!(
        "{CLAIM}    sparkSubmitParameters: --conf spark.sql.streaming.checkpointLocation={folder}\n  \
         access: {{policyArns: {:?}}}\n",
        Vec::from_iter(policies)
    );
    let (status, plan) = plan_of(&claim, &[]);
    assert_eq!((status, plan["findings"][0].text(&["check"])), (0, "policies-full"));
    assert_eq!(lines(&plan, "notGranted"), [format!("write {folder}")]);
    assert_eq!(lines(&plan, "grants").len(), 11, "{:#}", plan["grants"]);
}

#[test]
fn what_a_running_job_keeps_is_shown_until_it_ends() {
    let moved = JOB.replace("s3://sales-marts/revenue/", "s3://sales-new/");
    let (status, plan) = plan_of(&moved, &["--settings", SETTINGS, "--observed", RUNNING]);
    let kept = grant(&plan, "s3://sales-marts/revenue/");
    assert_eq!((status, kept.text(&["access"])), (0, "write"));
    assert_eq!((&kept["asked"], &kept["untilJobEnds"]), (&false.into(), &true.into()));
    assert_eq!(grant(&plan, "s3://sales-new/")["asked"], true);
}

#[test]
fn what_a_running_cluster_keeps_is_shown() {
    let file = |name: &str| format!("examples/cluster-hive/{name}.yaml");
    let claim = read_to_string(file("claim")).unwrap().replace("/tables.hql", "/other.hql");
    let ready = observed("cluster-hive", "ready");
    let flags = ["--settings", &file("settings"), "--observed", ready.path()];
    let (_, plan) = plan_of(&claim, &flags);
    let kept = grant(&plan, "s3://sales-jobs/tables.hql");
    assert_eq!((kept.text(&["role"]), &kept["asked"]), ("instance", &false.into()));
}

#[test]
fn a_new_claim_has_exactly_what_it_asks_for_in_every_spelling() {
    let access = "    sparkSubmitParameters: --jars s3://libs/a$b.jar,s3://lake/bare/inner.jar
  access:
    read: [s3://lake/bare, s3://lake/both/, 's3://lake/st*r/', s3://whole, s3://lake/café/]
    write: [s3://lake/both/, s3://lake/out]
    kmsKeyArns: [arn:aws:kms:eu-west-1:111122223333:key/7d3f1c52-8a64-4b09-9e27-c5a0f6b1d843]
    secretArns: [arn:aws:secretsmanager:eu-west-1:111122223333:secret:db-AbC123]
    assumeRoleArns: [arn:aws:iam::444455556666:role/reader]
    glue: {read: [orders, '444455556666:theirs'], write: ['111122223333:orders']}
  awsAccountID: '111122223333'
";
    let job = format!("{CLAIM}{access}");
    let in_china = job.replace("eu-west-1", "cn-north-1").replace("arn:aws:", "arn:aws-cn:");
    let policy = |kind: &str, more: &str| {
        format!(
            "{{apiVersion: awsblueprints.io/v1alpha1, kind: XIAMPolicy, metadata: \
             {{name: a}}, spec: {{resourceConfig: {{region: eu-west-1}}, resourceArn: \
             'arn:aws:s3:::lake/raw', compositionSelector: {{matchLabels: \
             {{iam.awsblueprints.io/policy-type: {kind}}}}}{more}}}}}"
        )
    };
    let allowing = settings(
        "{guardrails: {allow: [{namespaces: ['*'], mode: ReadWrite, s3: ['s3://*'], \
         kmsKeyArns: ['*'], subnetIds: ['*'], securityGroupIds: ['*'], \
         glueDatabases: ['*', '*:*'], readSecretArns: ['*'], assumeRoleArns: ['*'], \
         virtualClusterIds: ['*'], eksOIDCs: ['*'], awsAccountIDs: ['*'], roleArns: ['*']}]}}",
    );
    let cluster = read_to_string("examples/cluster/claim.yaml").unwrap();
    let roles = "  roles: {serviceRoleArn: 'arn:aws:iam::111122223333:role/emr', \
                 instanceProfileArn: 'arn:aws:iam::111122223333:instance-profile/nodes'}\n";
    for claim in
        [job, in_china, policy("read", ""), policy("write", ", roleName: theirs"), cluster + roles]
    {
        let flags = ["--settings", allowing.path()];
        let flags = if claim.contains("XIAMPolicy") { &[] } else { &flags[..] };
        let (status, plan) = plan_of(&claim, flags);
        assert_eq!((status, lines(&plan, "notGranted")), (0, vec![]), "{plan:#}");
        let grants = plan.list(&["grants"]);
        assert!(!grants.is_empty() && grants.iter().all(|it| it["asked"] == true), "{grants:#?}");
    }
}
