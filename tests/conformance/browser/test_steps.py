"""Stepping through a claim's life."""

from playwright.sync_api import expect

from browser.examples import AT_THE_START, NOON


def test_the_waves_can_be_stepped_through_by_keyboard(playground):
    page = playground.page

    def reach(target, key="Tab"):
        for _ in range(30):
            if target.evaluate("it => it === document.activeElement"):
                return
            page.keyboard.press(key)
        raise AssertionError(f"{key} does not reach {target}")

    def press(name, key="Tab"):
        reach(page.get_by_role("button", name=name, exact=True), key)
        page.keyboard.press("Enter")
        playground.settle()

    press("Make Ready: policy")
    assert playground.states() == AT_THE_START | {"policy": "Ready", "role": "Creating"}
    expect(page.locator('.node[data-key="policy"] .name')).to_be_focused()
    press("Refuse: role")
    assert "AccessDenied" in playground.text("#headline")
    press("Accept: role")
    for _ in range(2):
        press("Next wave", "Shift+Tab")
    assert playground.text("#phase") == "Running"
    press("Fail: job-run")
    assert (playground.text("#phase"), playground.states()["job-run"]) == ("Failed", "Failed")
    press("Back", "Shift+Tab")
    press("Finish the job")
    assert playground.text("#phase") == "Succeeded"

    reach(page.get_by_role("tab", name="Manifest"))
    page.keyboard.press("ArrowRight")
    expect(page.get_by_text("the job's own output bucket")).to_be_visible()


def test_the_clock_brings_a_nightly_jobs_runs_and_a_streams_restart_on_the_runner_too(playground):
    page = playground.page
    time = page.get_by_role("textbox", name="Time")
    expect(time).to_be_hidden()
    page.clock.set_fixed_time(NOON)
    playground.choose("nightly")
    for name in ("To the end", "Next tick", "To the end", "+1 day", "Next wave"):
        playground.press(name)
    assert time.input_value() == "2026-12-25T02:00:00+01:00"
    assert playground.texts(".node .kind")[-2:] == ["JobRun for 2026-12-25 02:00", "JobRun for 2026-12-24 02:00"]
    assert list(playground.states().values())[-2:] == ["Running", "Succeeded"]

    playground.choose("streaming")
    playground.run("on the runner")
    playground.press("To the end")
    playground.press("Fail: run-1")
    assert playground.text("#clock-note") == "at 2026-12-23 12:01:00"
    for text, note in (("soon", "Write a date"), ("2026-12-23T12:00:59Z", "at 2026")):
        time.fill(text)
        time.press("Enter")
        playground.settle()
        assert playground.text("#clock-note").startswith(note)
        assert "restart-1-run-1" not in playground.states()
    playground.press("Next restart")
    playground.press("Start: restart-1-run-1")
    assert (playground.text("#phase"), time.input_value()) == ("Running", "2026-12-23T12:01:00Z")


def test_a_refusal_and_a_failure_are_among_the_findings(playground):
    playground.press("Refuse: policy")
    assert playground.text("#verdict") == "1 refusal"
    assert "AccessDenied" in playground.text(".finding")
    playground.press("Accept it")
    assert (playground.text("#verdict"), playground.states()["policy"]) == ("No problems", "Ready")

    playground.press("To the end")
    playground.press("Back")
    playground.press("Fail: job-run")
    assert playground.text("#verdict") == "1 failed run"


def test_only_accept_lifts_a_refusal(playground):
    for button in ("Next wave", "To the end"):
        playground.press("Refuse: policy")
        playground.press(button)
        assert playground.states() == AT_THE_START | {"policy": "Refused", "s3-bucket": "Ready"}
        expect(playground.page.get_by_role("button", name=button)).to_be_disabled()
        playground.press("Start over")


def test_back_from_the_end_meets_each_wave(playground):
    on_the_way = []
    while playground.page.locator("#next").is_enabled():
        on_the_way.append(playground.states())
        playground.press(playground.text("#next"))
    assert len(on_the_way) == 5
    playground.press("Start over")

    playground.press("To the end")
    for states in reversed(on_the_way):
        playground.press("Back")
        assert playground.states() == states
    expect(playground.page.get_by_role("button", name="Back")).to_be_disabled()


def test_a_clusters_step_with_a_slash_in_its_name_is_submitted(playground):
    playground.choose("cluster-hive")
    playground.replace("name: create-tables", "name: etl/load")
    playground.press("To the end")
    assert playground.states()["step-1-etl/load"] == "Ready"
    assert set(playground.states().values()) == {"Ready"}
