//! `--now`, and the request to run at a time.

use super::*;

/// A job that runs only on request, with the annotation on line 6.
fn requested(time: &str) -> String {
    let annotation = format!("  annotations:\n    emr.crossplane.io/run-requested-at: '{time}'\n");
    job("run: 0").replace("  namespace:", &format!("{annotation}  namespace:"))
}

#[test]
fn without_a_request_or_a_schedule_the_text_does_not_depend_on_the_time() {
    let claim = job("timeout: 1h");
    let (running, ended) = (export(&applied(&claim)), export(&completed(&claim)));
    let observing = |file| vec!["--observed", File::path(file)];
    let rerun = job("timeout: 1h\nrun: 2");
    for (claim, flags) in
        [(&claim, vec![]), (&rerun, observing(&running)), (&rerun, observing(&ended))]
    {
        let at = |command, more: &[&str]| under_settings(command, claim, &[&flags, more].concat());
        let present = at("plan", &[]);
        assert_eq!(present.status, 0, "{present:?}");
        assert_eq!(at("plan", &["--now", "2024-01-01T00:30:00.5Z"]), present);

        // The data differs only in the `$(time)` that a new run records.
        for (command, own) in [("plan", "-ojson"), ("render", "-xr")] {
            let [early, late] = ["2024-01-01T00:30:00Z", NOW[1]]
                .map(|now| at(command, &[own, "--now", now]).stdout.replace(now, "NOW"));
            assert_eq!(early, late);
        }
    }
}

#[test]
fn a_future_request_says_when_it_starts_and_what() {
    let claim = requested("2026-12-24T09:30:00+01:00");
    let (status, plan) = last_plan(&claim, &NOW);
    assert_eq!((status, submissions(&plan).len()), (0, 0), "{plan:#}");
    assert_eq!(plan["upcoming"]["change"]["cause"], "Request/2026-12-24T08:30:00Z");
    let text = under_settings("plan", &claim, &NOW).stdout;
    assert_says(&text, &["The requested run starts at 2026-12-24T08:30:00Z\n", "phase Scheduled"]);
}

#[test]
fn a_request_for_this_very_second_runs_and_keeps_its_time() {
    let (_, plan) = last_plan(&requested(NOW[1]), &NOW);
    assert_eq!(submissions(&plan)[0]["cause"], "Request/2026-12-24T02:00:00Z");
    assert_eq!(plan["status"]["spent"]["request"], NOW[1]);
    assert_eq!(plan["status"]["job"]["startedAt"], "<time from AWS>");
}

#[test]
fn a_past_request_runs_only_on_a_composite_that_is_older() {
    let claim = requested("2025-06-01T00:00:00Z");
    let (status, new) = last_plan(&claim, &NOW);
    assert_eq!((status, submissions(&new).len(), checks(&new)), (0, 0, vec!["ignored-request"]));
    assert_eq!(new["findings"][0]["place"]["line"], 6);

    let observed = export(&applied(&job("run: 0")));
    let (_, old) = last_plan(&claim, &[NOW[0], NOW[1], "--observed", observed.path()]);
    assert_eq!((submissions(&old).len(), checks(&old)), (1, vec![]), "{old:#}");
}

#[test]
fn the_present_is_the_default() {
    let phase = |time| {
        let output = under_settings("render", &requested(time), &[]);
        output.documents()[0]["status"]["phase"].clone()
    };
    assert_eq!(phase("2999-01-01T00:00:00Z"), "Scheduled");
    assert_eq!(phase("2025-06-01T00:00:00Z"), "Suspended");
}

#[test]
fn a_time_without_its_offset_is_refused() {
    for arguments in [&["plan", "-"][..], &["render", "-"], &[]] {
        let output = run(&[arguments, &["--now", "2026-12-24 02:00"]].concat(), "");
        assert_eq!(output.status, 2, "{output:?}");
        assert_says(&output.stderr, &["--now", "as in 2026-12-24T02:00:00Z"]);
    }
}
