//! A SparkRole, and jobs that run as a role that they do not make.

use super::*;

const ARN: &str = "arn:aws:iam::111122223333:role/prod_sales_shared";
const ROLE_REF: &str = "roleRef: {name: shared}";
const PRESUMED: &str = "the SparkRole `shared` is taken to exist";

fn role(reads: &str) -> String {
    claim("SparkRole", "shared", &format!("access: {{read: ['{reads}']}}"))
}

fn notes(plan: &Value) -> String {
    plan["notes"].to_string()
}

#[test]
fn a_role_alone_shows_its_name_and_its_grants() {
    let output = under_settings("plan", &role("s3://sales-jobs/"), &[]);
    assert_eq!((output.status, &*output.stderr), (0, ""), "{output:?}");
    let expected =
        ["name in AWS: prod_sales_shared\n", "Grants\n", "s3://sales-jobs/", "/emr/sales"];
    assert_says(&output.stdout, &expected);
}

#[test]
fn a_job_is_checked_against_its_role_wherever_that_is_given() {
    for (reads, expected) in [("s3://sales-jobs/", &[][..]), ("s3://sales-x/", &["uncovered-need"])]
    {
        let (role, job) = (role(reads), job(ROLE_REF));
        let (file, observed) = (File::new(&job), export(&applied(&role)));
        for (status, plan) in [
            last_plan(&format!("{role}---\n{job}"), &[]),
            last_plan(&role, &[file.path()]),
            last_plan(&job, &["--observed", observed.path()]),
        ] {
            assert_eq!((status, &*checks(&plan)), (0, expected), "{plan:#}");
            assert_eq!(request(&plan)["executionRoleArn"], ARN);
            assert_eq!(plan["waves"].as_array().unwrap().len(), 1, "{plan:#}");
            assert!(!notes(&plan).contains(PRESUMED), "{plan:#}");
        }
    }
}

#[test]
fn a_role_may_follow_its_job_and_wins_over_its_observed_self() {
    let observed = export(&applied(&role("s3://sales-x/")));
    let claims = format!("{}---\n{}", job(ROLE_REF), role("s3://sales-jobs/"));
    let output = under_settings("plan", &claims, &["--observed", observed.path()]);
    assert!(output.status == 0 && !output.stdout.contains("uncovered-need"), "{output:?}");
    let expected = [
        "What the job needs of the SparkRole `shared`\n",
        "the SparkRole `shared` at <stdin>:10:1 is taken to have been applied first",
        "1 to submit",
    ];
    assert_says(&output.stdout, &expected);
}

#[test]
fn a_role_that_is_not_given_is_presumed_even_where_an_uncovered_need_would_block() {
    let strict = SETTINGS.replace("    allow:", "    checks: {uncovered-need: Block}\n    allow:");
    let (status, plan) = crate::plan_of(&format!("{strict}---\n{}", job(ROLE_REF)), &[]);
    assert_eq!((status, checks(&plan)), (0, vec![]), "{plan:#}");
    assert_eq!(request(&plan)["executionRoleArn"], ARN);
    assert_says(&notes(&plan), &[PRESUMED]);
    assert_says(&plan["needs"].to_string(), &["s3://sales-jobs/etl.py"]);
    assert_eq!((plan.list(&["grants"]).len(), plan.list(&["notGranted"]).len()), (0, 0));
}

#[test]
fn another_namespaces_role_is_not_the_jobs() {
    let theirs = role("s3://sales-jobs/").replace("namespace: sales", "namespace: hr");
    let (_, beside) = last_plan(&format!("{theirs}---\n{}", job(ROLE_REF)), &[]);
    assert_says(&notes(&beside), &[PRESUMED]);

    // A cluster that shows its SparkRoles is known to lack this one.
    let observed = export(&applied(&theirs));
    let (_, plan) = last_plan(&job(ROLE_REF), &["--observed", observed.path()]);
    assert_eq!((submissions(&plan).len(), &plan["status"]["phase"]), (0, &"Provisioning".into()));
}

#[test]
fn a_job_waits_for_a_role_that_is_blocked() {
    let (status, plan) = last_plan(&format!("{}---\n{}", role("s3://hr/"), job(ROLE_REF)), &[]);
    assert_eq!((status, submissions(&plan).len()), (1, 0), "{plan:#}");
}

#[test]
fn render_uses_a_role_that_is_given_and_presumes_none() {
    let job = job(&format!("{ROLE_REF}\nvirtualClusterId: k3v9q1x7m2c8b5n0z4r6t1w8y"));
    let settings = SETTINGS.replace("mode:", "virtualClusterIds: ['*']\n      mode:");
    let job_runs = |claims: &str| {
        let output = run(&["render", "-"], format!("{settings}---\n{claims}"));
        assert_eq!(output.status, 0, "{output:?}");
        Vec::from_iter(output.documents().into_iter().filter(|it| it.kind() == "JobRun"))
    };
    assert_eq!(job_runs(&job).len(), 0);
    let together = job_runs(&format!("{}---\n{job}", role("s3://sales-jobs/")));
    assert_eq!(together[0]["spec"]["forProvider"]["executionRoleArn"], ARN);
}

#[test]
fn the_owner_of_an_existing_role_is_shown_what_to_attach() {
    let claim = job("roleArn: arn:aws:iam::111122223333:role/existing");
    let (status, plan) = last_plan(&claim, &[]);
    let role = &plan["borrowedRole"];
    assert_eq!((status, &request(&plan)["executionRoleArn"]), (0, &role["arn"]), "{plan:#}");
    assert_says(&role["trust"]["Statement"].to_string(), &["system:serviceaccount:sales:emr-"]);
    let statements = role["policies"][0]["Statement"].to_string();
    assert_says(&statements, &["arn:aws:s3:::sales-jobs/etl.py", "arn:aws:s3:::acme-logs/sales/"]);

    // Each document can be copied from the text as it stands.
    let text = under_settings("plan", &claim, &[]).stdout;
    for (title, expected) in [("to add\n", &role["trust"]), ("to attach\n", &role["policies"][0])] {
        let shown = text.split_once(title).unwrap().1.split_once("\n\n").unwrap().0;
        assert_eq!(serde_json::from_str::<Value>(shown).unwrap(), *expected);
    }
}

#[test]
fn a_trust_statement_that_cannot_be_written_is_said_to_be_missing() {
    let lines = SETTINGS.lines().filter(|line| !line.contains("eksOIDC"));
    let settings: String = lines.flat_map(|line| [line, "\n"]).collect();
    let claim = job("roleArn: arn:aws:iam::111122223333:role/existing");
    let (status, plan) = crate::plan_of(&format!("{settings}---\n{claim}"), &[]);
    assert_eq!((status, plan["borrowedRole"].get("trust")), (0, None), "{plan:#}");
    assert_says(&notes(&plan), &["no trust statement is shown"]);
}
