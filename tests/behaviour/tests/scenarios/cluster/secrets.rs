//! Passwords: where they come from, and that none is ever shown.

use function_emr_behaviour::claims::cluster::*;
use function_emr_behaviour::*;

const PASSWORD: &str = "hunter2-Zq";

/// Each way to give a plain password, with the Stack that it lands in.
fn plain() -> Vec<(&'static str, Value)> {
    let action =
        |args| json!({"bootstrapActions": [{"name": "a", "path": "file:///a", "args": args}]});
    let step = |args| json!({"steps": [{"name": "a", "args": args}]});
    let nested = json!([{"classification": "a", "configurations": [{"classification": "b", "properties": {"DB_PASSWORD": PASSWORD}}]}]);
    vec![
        ("cluster-1", hive_site(json!({"javax.jdo.option.ConnectionPassword": PASSWORD}))),
        (
            "cluster-1",
            hive_site(json!({"url": format!("jdbc:mysql://db/hive?password={PASSWORD}&a=b")})),
        ),
        ("cluster-1", json!({"configurations": nested.to_string()})),
        ("cluster-1", json!({"securityConfiguration": {"Ldap": {"BindPassword": PASSWORD}}})),
        ("cluster-1", action(json!(["--password", PASSWORD]))),
        ("step-1-a", step(json!(["sqoop", "--password", PASSWORD]))),
        (
            "step-1-a",
            step(json!(["spark-submit", "--conf", format!("spark.db.password={PASSWORD}")])),
        ),
        ("step-1-a", step(json!(["bash", "-c", format!("load --password {PASSWORD}")]))),
    ]
}

#[track_caller]
fn assert_hidden(claim: &Rig) {
    let shown = format!(
        "{} {} {}",
        claim.shown(),
        claim.cluster_ledger("launches"),
        claim.cluster_ledger("steps")
    );
    assert!(!shown.contains(PASSWORD), "{:#}", claim.status());
}

#[test]
fn a_plain_password_works_with_a_warning_that_does_not_repeat_it() {
    for (key, spec) in plain() {
        let claim = Rig::prepared().patched(spec).launch();
        assert_says(claim.for_provider(key).text(&["templateBody"]), PASSWORD);
        assert!(
            matches!(&*claim.findings(), [it] if it.starts_with("Warn plain-password")),
            "{:?}",
            claim.findings()
        );
        assert_hidden(&claim);
    }
}

#[test]
fn it_is_cut_from_awss_errors_even_once_the_claim_has_dropped_it() {
    let error = format!("Invalid value ({PASSWORD}) in the request");
    let cleared = json!({"configurations": null, "securityConfiguration": null, "bootstrapActions": null, "steps": null});
    for (key, spec) in plain() {
        let (mut refused, mut rolled_back) =
            (Rig::prepared().patched(spec.clone()), Rig::prepared().patched(spec));
        for claim in [refused.refuse(key, &error), rolled_back.roll_back(key, &error)] {
            assert_says(&claim.shown(), "in the request");
            assert_hidden(claim.edit(cleared.clone()));
        }
    }
}

#[test]
fn a_mistake_beside_it_does_not_show_it() {
    for spec in [
        json!({"configurations": format!(r#"[{{"properties": {{"password": "{PASSWORD}" "#)}),
        json!({"configurations": format!(r#"[{{"properties": {{"password": "{PASSWORD}", "password": "{PASSWORD}"}}}}]"#)}),
        json!({"configurations": format!("password={PASSWORD}")}),
        json!({"securityConfiguration": format!(r#"{{"Password": "{PASSWORD}",,}}"#)}),
        hive_site(json!({format!("password={PASSWORD}"): ""})),
        hive_site(json!({"password": [PASSWORD]})),
        hive_site(json!({"password": format!("{{{{resolve:{PASSWORD}")})),
        hive_site(json!({"EMR.secret@password": PASSWORD})),
        and(kerberos(), json!({"kerberos": {"kdcAdminPassword": PASSWORD}})),
        and(kerberos(), json!({"kerberos": {"kdcAdminPassword": {"secretArn": PASSWORD}}})),
    ] {
        let mut claim = Rig::prepared().under(&allow_list());
        assert_eq!(claim.edit(spec.clone()).condition("Valid"), "False", "{spec}");
        assert_hidden(&claim);
    }
}

#[test]
fn emr_fetches_a_configurations_secret_itself() {
    let claim =
        Rig::prepared().patched(hive_site(json!({"EMR.secret@db.password": SECRET}))).launch();
    let properties = &claim.deployed("cluster-1")["Configurations"][0]["ConfigurationProperties"];
    assert_eq!(
        (properties, claim.findings().len()),
        (&json!({"EMR.secret@db.password": SECRET}), 0)
    );
}

#[test]
fn a_kerberos_password_is_a_reference_to_one_version_that_neither_role_may_read() {
    let secret = json!({"secretArn": SECRET, "versionId": VERSION});
    let all =
        json!({"kerberos": {"adUser": "join", "adPassword": secret, "trustPassword": secret}});
    let claim = Rig::launched_with_allow_list(and(kerberos(), all));
    let reference = format!("{{{{resolve:secretsmanager:{SECRET}:SecretString:::{VERSION}}}}}");
    let expected = json!({"Realm": "EC2.INTERNAL", "ADDomainJoinUser": "join", "KdcAdminPassword": reference,
        "ADDomainJoinPassword": reference, "CrossRealmTrustPrincipalPassword": reference});
    assert_eq!(claim.deployed("cluster-1")["KerberosAttributes"], expected);
    assert!(claim.world.aws.policies.values().all(|policy| !policy.to_string().contains(SECRET)));
}

#[test]
fn a_kerberos_password_that_aws_repeats_is_cut_too() {
    let mut claim = Rig::prepared().under(&allow_list()).patched(kerberos());
    let error = format!(
        "Value '{PASSWORD}' at 'kerberosAttributes.kdcAdminPassword' failed to satisfy constraint"
    );
    assert_says(&claim.roll_back("cluster-1", &error).shown(), "kdcAdminPassword");
    assert_hidden(&claim);
}
