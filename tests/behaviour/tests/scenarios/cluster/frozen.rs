//! A property: editing only fields that a launch freezes changes nothing in its template.

use proptest::sample::subsequence;
use proptest::strategy::Strategy;

use function_emr_behaviour::claims::cluster::*;
use function_emr_behaviour::*;

/// Edits that touch no field which is applied in place.
#[rustfmt::skip]
fn frozen_edits() -> Vec<Value> {
    let primaries = |count| json!({"primary": {"instanceTypes": null, "onDemandCapacity": null, "instanceType": "m6i.xlarge", "count": count},
        "core": {"instanceTypes": null, "onDemandCapacity": null, "instanceType": "r6i.xlarge", "count": 2}});
    vec![
        primaries(1),
        primaries(3),
        fleets(),
        and(fleets(), json!({"primary": {"onDemandCapacity": 3}})),
        json!({"release": "emr-7.6.0", "name": "other"}),
        json!({"applications": ["Hive"], "customAmiId": "ami-0a1b2c3d"}),
        json!({"rootVolumeGiB": 40, "keyName": "other", "subnetIds": ["subnet-0000000a"]}),
        json!({"logUri": "s3://sales-logs/other/", "resourceConfig": {"region": "eu-west-2"}}),
        json!({"roles": {"serviceRoleArn": ROLE, "instanceProfileArn": PROFILE}}),
        json!({"bootstrapActions": [{"name": "a", "path": "s3://sales-jobs/a.sh"}]}),
        hive_site(json!({"a": "b"})),
        kerberos(),
    ]
}

#[test]
fn editing_only_frozen_fields_changes_no_template() {
    let edits = frozen_edits();
    let live = [json!({}), json!({"managedScaling": {"min": 1, "max": 4}, "stepConcurrency": 2})];
    let mut random = runner(0, 0, 0);
    let mut accepted = 0;
    for (layout, live) in edits[..4].iter().flat_map(|it| live.iter().map(move |live| (it, live))) {
        let new = Rig::prepared().under(&allow_list());
        let launched = new.patched(layout.clone()).patched(live.clone()).launch();
        for first in &edits {
            let more = sample(&mut random, subsequence(edits.clone(), 0..3).prop_shuffle());
            let chosen: Vec<_> = more.iter().chain([first]).collect();
            let mut claim = chosen.iter().fold(launched.clone(), |c, it| c.patched((*it).clone()));
            let template = claim.settle().template("cluster-1");
            assert_eq!(template, launched.template("cluster-1"), "{layout} {live} {chosen:?}");
            accepted += usize::from(claim.condition("Valid") == "True");
        }
    }
    assert!(accepted > 60, "only {accepted} edits were valid");
}
