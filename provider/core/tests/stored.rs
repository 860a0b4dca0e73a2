//! What the provider stores in users' clusters. A release that changed any of it would lose track of
//! their jobs.

#![cfg(test)]

use std::collections::BTreeMap;

use provider_emr_core::api::{Job, Scope, State};
use provider_emr_core::{ANNOTATIONS, Record, client_token};

#[test]
fn the_client_token_follows_from_the_group_namespace_name_and_virtual_cluster() {
    // The first 40 digits of `printf containers.emr.crossplane.io//etl-run1/abc | sha256sum`.
    assert_eq!(
        client_token(Scope::Cluster, "", "etl-run1", "abc"),
        "3588933c7c306b0549424173364ff5bb7c906c1c"
    );
    assert_eq!(
        client_token(Scope::Namespaced, "sales", "etl-run1", "abc"),
        "784563cd90d1fa017bc1c2dc0c84065661e862e5"
    );
}

fn annotations() -> BTreeMap<String, String> {
    let stored = [
        ("crossplane.io/external-name", "j1"),
        (
            "containers.emr.crossplane.io/intent",
            r#"{"account":"111122223333","region":"eu-west-1","virtualClusterId":"abc"}"#,
        ),
        (
            "containers.emr.crossplane.io/attempt",
            r#"{"at":"2026-12-24T02:00:00Z","number":2,"generation":1,"open":true,"afterUnanswered":false,"setback":{"deferred":"slow down"}}"#,
        ),
        (
            "containers.emr.crossplane.io/end",
            r#"{"id":"j1","state":"CANCELLED","finishedAt":"2026-12-24T04:00:00Z","timedOut":true}"#,
        ),
    ];
    stored.into_iter().map(|(name, value)| (name.into(), value.into())).collect()
}

#[test]
fn a_record_is_written_back_as_it_was_read() {
    let record = Record::read(&annotations(), None).unwrap();
    let written = ANNOTATIONS.into_iter().zip(record.annotations());
    let written: BTreeMap<_, _> = written.map(|(name, it)| (name.into(), it.unwrap())).collect();
    assert_eq!(written, annotations());
    assert_eq!(record.job.unwrap().state, Some(State::Cancelled));
}

#[test]
fn the_id_in_status_outlasts_an_edit_of_the_external_name() {
    let in_status = Job { id: Some("j1".into()), ..Job::default() };
    for name in ["", "j2"] {
        let edited = BTreeMap::from([("crossplane.io/external-name".into(), name.into())]);
        assert_eq!(Record::read(&edited, Some(&in_status)).unwrap().job, Some(in_status.clone()));
    }
}

#[test]
fn an_intent_cannot_name_a_host_as_its_region() {
    let intent = r#"{"account":"1","region":"example.com/","virtualClusterId":"abc"}"#;
    let forged = BTreeMap::from([("containers.emr.crossplane.io/intent".into(), intent.into())]);
    assert!(Record::read(&forged, None).is_err());
}

#[test]
fn a_damaged_annotation_is_named_and_not_taken_for_an_absent_one() {
    for name in &ANNOTATIONS[1..] {
        let mut damaged = annotations();
        damaged.insert(name.to_string(), "[".into());
        assert!(Record::read(&damaged, None).unwrap_err().contains(name));
    }
}
