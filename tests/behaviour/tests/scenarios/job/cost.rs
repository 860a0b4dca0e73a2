//! Input that once cost far more than its size.

use function_emr_behaviour::*;

fn refusal(spec: Value) -> String {
    Rig::job(spec).settle().fatal().unwrap().to_owned()
}

#[test]
fn hiding_a_secret_does_not_hide_it_again_in_what_stands_for_it() {
    let refusal = refusal(json!({"outputUri": "password=d ".repeat(19)}));
    assert_says(&refusal, "`password=[hidden] password=[hidden] ");
}

#[test]
fn packing_stops_at_the_first_policy_too_many() {
    let folders = (0..200).map(|number| format!("s3://lake/{number}{}/", "$".repeat(1000)));
    let refusal = refusal(json!({"access": {"write": Vec::from_iter(folders)}}));
    assert_says(&refusal, "spec.access: needs more than the 10 policies");
}

#[test]
fn a_long_key_is_not_repeated_for_each_item_below_it() {
    let manifest = json!({"k".repeat(100_000): vec![1e18; 1000]});
    let refusal = refusal(json!({"resources": [{"name": "a", "manifest": manifest}]}));
    assert!(refusal.len() < 10_000, "{} bytes", refusal.len());
}

#[test]
fn a_long_secret_is_hidden_whole_however_often_it_almost_recurs() {
    let (long, longer) = ("a".repeat(30_000), "a".repeat(60_000));
    let refusal = refusal(json!({"outputUri": format!("password=aaaa password={long}b {longer}")}));
    assert_says(&refusal, "`password=[hidden] password=[hidden] [hidden][hidden]`");
}

#[test]
fn yaml_inside_a_claim_is_counted_before_it_is_parsed() {
    let text = format!("[{}", "a,".repeat(300_000));
    for spec in [
        json!({"jobParams": {"configurationOverrides": text}}),
        json!({"resources": [{"name": "a", "inlined": text}]}),
    ] {
        assert_says(&refusal(spec), "the limit is 250000 lines");
    }
}

#[test]
fn the_platforms_tags_are_counted_before_they_are_compared() {
    let tags = Value::from_iter((0..5000).map(|number| (number.to_string(), "a")));
    let mut job = Rig::running(json!({}));
    job.settings(json!({"guardrails": {"tags": tags}}));
    assert_eq!(job.findings(), ["Block invalid-field settings.guardrails.tags"]);
}
