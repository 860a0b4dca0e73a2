//! Tightening the allow-list takes away what it no longer covers, and nothing else does.

use function_emr_behaviour::claims::access::*;
use function_emr_behaviour::*;

const SECRET: &str = "arn:aws:secretsmanager:eu-west-1:111122223333:secret:db-Ab12Cd";
const ROLE: &str = "arn:aws:iam::111122223333:role/partner";

fn spec() -> Value {
    json!({"access": {
        "read": ["s3://raw/orders/"],
        "write": ["s3://marts/"],
        "glue": {"write": ["marts"]},
        "kmsKeyArns": [KEY],
        "secretArns": [SECRET],
        "assumeRoleArns": [ROLE],
        "policyArns": [POLICY],
    }})
}

/// An allow-list that covers [`spec`], with a patch to the entry for its data.
fn allowing(change: Value) -> Value {
    let mut entry = json!({
        "namespaces": ["sales"], "mode": "ReadWrite", "s3": ["s3://raw", "s3://marts"],
        "glueDatabases": ["marts"], "kmsKeyArns": [KEY], "readSecretArns": [SECRET],
        "assumeRoleArns": [ROLE], "policyArns": [POLICY],
    });
    patch(&mut entry, &change);
    let code = json!({"namespaces": ["sales"], "mode": "ReadOnly", "s3": ["s3://sales-jobs"], "virtualClusterIds": [CLUSTER]});
    json!({"allow": [entry, code]})
}

fn running() -> Rig {
    Rig::governed_running(&spec(), &allowing(json!({})))
}

/// All that AWS has on the role.
fn granted(rig: &Rig) -> String {
    format!("{:?} {:?}", rig.attached_documents(), rig.world.aws.attachments)
}

fn under(mut rig: Rig, guardrails: &Value) -> Rig {
    rig.set_guardrails(guardrails);
    rig.settle();
    rig
}

/// As format version 1 left a claim: with no record of what was allowed.
fn unrecorded(mut rig: Rig) -> Rig {
    for key in rig.world.paths() {
        let forget =
            |it: &mut Value| it.unset(&["metadata", "annotations", "emr.fn.crossplane.io/allowed"]);
        rig.world.edit_by_hand(&Target::Resource(key), forget);
    }
    rig
}

#[test]
fn each_list_revokes_its_own_from_a_running_job_and_widening_gives_it_back() {
    let table = [
        (json!({"s3": ["s3://marts"]}), ":::raw"),
        (json!({"s3": ["s3://raw"]}), ":::marts"),
        (json!({"glueDatabases": null}), ":glue:"),
        (json!({"kmsKeyArns": null}), KEY),
        (json!({"readSecretArns": null}), SECRET),
        (json!({"assumeRoleArns": null}), ROLE),
        (json!({"policyArns": null}), POLICY),
    ];
    for (patch, lost) in &table {
        let rig = under(running(), &allowing(patch.clone()));
        for (_, other) in &table {
            assert_eq!(granted(&rig).contains(other), other != lost, "{patch}: {other}");
        }
        assert_eq!((rig.phase(), rig.blocking().count()), ("Running", 1), "{patch}");
        assert!(rig.pipeline.transcript.contains("so that is revoked"), "{patch}");
        assert_eq!(rig.pipeline.explanation.revoked, [""; 0], "{patch}: it is not said for ever");

        let rig = under(rig, &allowing(json!({})));
        assert_eq!((granted(&rig), rig.starts()), (granted(&running()), 1), "{patch}");
    }
}

#[test]
fn read_only_takes_the_writing_and_leaves_the_reading() {
    let rig = under(running(), &allowing(json!({"mode": "ReadOnly"})));
    assert_eq!(rig.granted_objects("s3:GetObject"), running().granted_objects("s3:GetObject"));
    assert_eq!(rig.granted_arns("glue:GetTable"), running().granted_arns("glue:GetTable"));
    assert_eq!(rig.granted_arns("kms:Decrypt"), [KEY]);
    assert!(
        rig.granted_objects("s3:PutObject").is_empty()
            && rig.granted_objects("s3:DeleteObject").is_empty()
    );
    assert!(rig.granted_arns("glue:CreateTable").is_empty());
    assert!(rig.granted_arns("kms:GenerateDataKey").is_empty());
}

#[test]
fn an_empty_list_leaves_the_role_only_its_own_bucket() {
    let rig = under(running(), &json!({"allow": []}));
    let all: Vec<_> = rig.permissions().into_iter().map(|it| it.resource).collect();
    assert!(
        !all.is_empty() && all.iter().all(|it| it.starts_with("arn:aws:s3:::report-")),
        "{all:?}"
    );
    assert_eq!(rig.world.aws.attachments.len(), 1);
}

#[test]
fn a_policy_that_loses_everything_is_still_one_that_iam_takes() {
    let rig = Rig::governed_running(&json!({"outputUri": "s3://marts/"}), &allowing(json!({})));
    let rig = under(rig, &json!({"allow": []}));
    let actions: Vec<_> = rig.permissions().into_iter().map(|it| it.action).collect();
    assert_eq!(actions, ["sts:GetCallerIdentity"], "which needs no permission");
}

#[test]
fn no_mistake_in_the_claim_keeps_a_right() {
    for mistake in
        [json!({"access": 7}), job(json!({"sparkEntryPoint": null})), json!({"awsAccountID": []})]
    {
        let mut rig = running();
        rig.patch(&mistake);
        let rig = under(rig, &allowing(json!({"s3": ["s3://marts"], "policyArns": null})));
        assert!(!granted(&rig).contains(":::raw") && !granted(&rig).contains(POLICY), "{mistake}");
    }
}

#[test]
fn an_orphaned_attachment_is_detached_all_the_same() {
    let mut spec = spec();
    spec["resourceConfig"] = json!({"deletionPolicy": "Orphan"});
    let rig = Rig::governed_running(&spec, &allowing(json!({})));
    assert!(!granted(&under(rig, &allowing(json!({"policyArns": null})))).contains(POLICY));
}

#[test]
fn what_was_granted_under_unrestricted_is_revoked_by_the_first_list() {
    let rig = Rig::governed_running(
        &json!({"access": {"read": ["s3://hr-payroll"]}}),
        &json!({"unrestricted": true}),
    );
    assert!(!granted(&under(rig, &allowing(json!({})))).contains(":::hr"));
}

#[test]
fn settings_that_are_missing_invalid_or_without_a_list_revoke_nothing() {
    let invalid = |patch| Some(json!({"guardrails": allowing(patch)}));
    for data in [
        None,
        Some(json!({})),
        invalid(json!({"mode": null})),
        invalid(json!({"namespaces": ["Sales"]})),
        invalid(json!({"namespaces": ["“sales”"]})),
        invalid(json!({"s3": ["s3://raw\u{200b}"]})),
        invalid(json!({"s3": ["raw"]})),
        invalid(json!({"s3": ["s3://"]})),
        invalid(json!({"s3": ["s3://raw/${TEAM}/"]})),
        invalid(json!({"s3": ["s3://raw/,s3://marts/"]})),
        invalid(json!({"policyArns": [""]})),
    ] {
        let mut rig = running();
        rig.world.set_settings(data.as_ref());
        rig.settle();
        assert!(rig.blocking().count() > 0, "{data:?}");
        assert_eq!(granted(&rig), granted(&running()), "{data:?}");
        // They do not wipe the record either.
        assert!(!granted(&under(rig, &json!({"allow": []}))).contains(":::raw"), "{data:?}");
    }
}

#[test]
fn a_grant_that_was_never_allowed_holds_its_claim_until_it_has_been() {
    let hr = json!({"allow": [{"namespaces": ["hr"], "policyArns": ["*"]}]});
    let rig = under(unrecorded(running()), &hr);
    assert!(rig.blocking().count() > 0);
    assert_eq!(granted(&rig), granted(&running()));

    let rig = under(rig, &allowing(json!({"s3": ["s3://marts"]})));
    let rig = under(rig, &hr);
    assert!(granted(&rig).contains(":::raw"), "it has still not been allowed");
    assert!(!granted(&rig).contains(":::marts") && !granted(&rig).contains(POLICY));
}

#[test]
fn no_edit_starts_a_run_with_a_grant_that_was_never_allowed() {
    let mut rig = Rig::governed_running(&json!({"outputUri": "s3://hr-payroll/out/"}), &json!({}));
    rig.complete_jobs();
    let mut rig = under(unrecorded(rig), &allowing(json!({})));
    let conf = json!({"spark.sql.streaming.checkpointLocation": "s3://hr-payroll/out/"});
    rig.patch(json!({"outputUri": null, "jobParams": {"run": 2, "sparkConf": conf}}));
    rig.settle();
    let awaited = rig.world.composite().condition("Provisioned").text(&["message"]);
    assert!(rig.starts() == 1 && awaited.contains("`s3://hr-payroll/out`"), "{awaited}");

    rig.patch(job(json!({"sparkConf": null})));
    rig.settle();
    assert_eq!((rig.starts(), granted(&rig).contains("hr-payroll")), (2, false));
}

#[test]
fn the_explanation_says_what_goes() {
    let mut rig = running();
    rig.set_guardrails(allowing(json!({"kmsKeyArns": null, "policyArns": null})));
    rig.reconcile();
    let expected = [
        format!("decrypting with `{KEY}`"),
        format!("encrypting with `{KEY}`"),
        format!("the policy `{POLICY}`"),
    ];
    assert_eq!(rig.pipeline.explanation.revoked, expected);
}
