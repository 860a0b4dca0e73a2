"""The playground, worked as a user works it."""

import json
import re
import subprocess

import yaml
from playwright.sync_api import expect

from harness.paths import EXAMPLES, FUNCTION_EMR, PACKAGED_EXAMPLES

NOON = "2026-12-23T12:00:00Z"

AT_THE_START = {
    "policy": "Creating",
    "s3-bucket": "Creating",
    "role": "Waiting",
    "attachment-policy": "Waiting",
    "job-run": "Waiting",
}


def test_both_modes_show_every_example_as_the_command_plans_it(playground):
    names = playground.texts("#example option")
    assert set(PACKAGED_EXAMPLES) < set(names)

    playground.page.clock.set_fixed_time(NOON)

    def shown(name):
        playground.choose(name)
        views = [playground.text("#result"), playground.text("#findings")]
        if playground.page.locator("#end").is_enabled():
            playground.press("To the end")
        return [*views, playground.text("#result")]

    in_the_page = {}
    for name in names:
        in_the_page[name] = shown(name)
        folder, _, file = name.partition("/")
        claim, settings = EXAMPLES / folder / f"{file or 'claim'}.yaml", EXAMPLES / folder / "settings.yaml"
        flags = ["--settings", str(settings), "--now", NOON, "-ojson"]
        printed = subprocess.run([FUNCTION_EMR, "plan", claim, *flags], capture_output=True)
        [plan] = json.loads(printed.stdout)["plans"]
        grants = plan["grants"] + plan.get("needs", [])
        assert playground.texts("#grants td > code") == [grant["resource"] for grant in grants]
        assert playground.marked_lines() == sorted(finding["place"]["line"] for finding in plan["findings"])
        if not plan["blocked"]:
            changes = [change for wave in plan["waves"] for change in wave["changes"]]
            changes += [plan["schedule"]["change"]] if "schedule" in plan else []
            assert set(playground.states()) == {change["key"] for change in changes}
            assert playground.text("#phase") == plan["status"].get("phase", "Ready")
    assert playground.calls() == []

    playground.run("on the runner")
    for name in names:
        calls = len(playground.calls())
        assert shown(name) == in_the_page[name], name
        assert len(playground.calls()) > calls
    assert {call.headers["content-type"] for call in playground.calls()} == {"application/grpc-web+proto"}


def test_it_opens_with_the_smallest_job(tab, server):
    tab.open(f"http://127.0.0.1:{server.port}/")
    tab.press("To the end")
    assert (tab.text("#subject"), tab.text("#phase")) == ("SparkJob sales/report", "Succeeded")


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


def test_an_edit_updates_the_view(playground):
    assert playground.states() == AT_THE_START
    playground.editor().press("Control+End")
    playground.page.keyboard.type('  access:\n  read: ["s3://typed/"]')
    playground.settle()
    assert playground.text("#phase") == "Blocked"
    (entry,) = re.findall(r"\{namespaces: .*?\}", playground.text("#findings"))

    playground.replace("    allow:\n", f"    allow:\n    - {entry}\n", "Settings")
    assert "s3://typed/" in playground.texts("#grants td > code")
    assert "arn:aws:s3:::typed/*" in playground.manifest("policy")

    playground.replace("  guardrails:\n", "  guardrails:\n    requiredTags: [{key: Team}]\n", "Settings")
    assert playground.text("#phase") == "Blocked"
    assert "error[required-tag]" in playground.text("#findings")

    playground.choose("bucket")
    playground.choose("wordcount")
    assert "s3://typed/" in playground.editor().input_value()
    playground.press("Revert to the example")
    assert playground.states() == AT_THE_START


def test_an_edit_keeps_the_place_in_the_waves_but_another_claim_starts_over(playground):
    for _ in range(4):
        playground.press("Next wave")
    playground.press("Fail: job-run")
    playground.replace("  jobParams:\n", "  jobParams:\n    run: 2\n")
    assert playground.states()["job-run-2"] == "Running"

    playground.replace(
        "    allow:\n", '    allow:\n    - {namespaces: [sales], bucketNames: ["sales-*"]}\n', "Settings"
    )
    assert playground.states()["job-run-2"] == "Running"

    playground.editor().fill((EXAMPLES / "bucket/claim.yaml").read_text())
    playground.settle()
    assert list(playground.states().values()) == ["Creating"]


def test_broken_yaml_shows_its_error_and_keeps_the_last_good_view(playground):
    playground.press("Next wave")
    states, manifest = playground.states(), playground.manifest("role")

    playground.replace("    region:", "\tregion:")
    assert "indent with spaces, not tabs" in playground.text("#findings")
    assert playground.marked_lines() == [9]
    expect(playground.page.get_by_text("This is the last good result")).to_be_visible()
    assert (playground.states(), playground.manifest("role")) == (states, manifest)

    playground.press("claim, line 9")
    playground.page.keyboard.press("Delete")
    playground.page.keyboard.type("    ")
    playground.settle()
    assert (playground.text("#verdict"), playground.marked_lines()) == ("No problems", [])
    expect(playground.page.get_by_text("This is the last good result")).to_be_hidden()
    assert playground.states() == states

    playground.editor().fill("#" * 300_000)
    playground.settle()
    assert "over the playground's 256 KB" in playground.text("#findings")
    assert playground.states() == states


def test_markup_in_a_claim_stays_text(playground):
    markup = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"
    quoted = json.dumps(markup)
    region = "    region: eu-west-1\n"

    playground.replace(
        "  jobParams:\n", f"  jobParams:\n    passOutputUri: false\n    sparkEntryPointArgs: [{quoted}]\n"
    )
    driver = yaml.safe_load(playground.manifest("job-run"))["spec"]["forProvider"]["jobDriver"]
    assert markup in driver["sparkSubmitJobDriver"]["entryPointArguments"]
    assert playground.page.locator("main :is(script, img)").count() == 0

    playground.replace(region, f"{region}    tags: [{{key: {quoted}, value: {quoted}}}]\n    {quoted}: 1\n")
    assert markup in playground.text("#claim .copy")
    assert markup in playground.text("#findings")
    assert playground.page.locator("main :is(script, img)").count() == 0
    assert playground.page.evaluate("window.ran") is None

    # Should the script ever try, the page's policy stops it.
    attempt = "() => { try { document.body.innerHTML = '<b>' } catch (error) { return error.message } }"
    assert "TrustedHTML" in playground.page.evaluate(attempt)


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
    for _ in range(3):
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


def test_a_runner_that_is_gone_is_reported(playground, server):
    server.kill()
    playground.run("on the runner")
    assert "the runner does not answer" in playground.text("#findings")
    assert playground.states() == AT_THE_START
    playground.run("in this page")
    assert playground.text("#verdict") == "No problems"


def test_the_static_site_works_under_any_path_and_loads_nothing_else(tab, static_url):
    tab.open(f"{static_url}#data-access")
    tab.press("To the end")
    assert (tab.text("#subject"), tab.text("#phase")) == ("EMRContainer sales/daily-revenue", "Succeeded")
    expect(tab.page.get_by_role("radio", name="on the runner")).to_be_disabled()
    urls = [request.url for request in tab.requests]
    assert f"{static_url}module_bg.wasm" in urls
    assert [url for url in urls if not url.startswith(static_url)] == []


def test_it_fits_a_phone_and_follows_the_colour_scheme(playground):
    page = playground.page
    page.set_viewport_size({"width": 360, "height": 740})
    for name in playground.texts("#example option"):
        playground.choose(name)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, name

    def brightness(scheme):
        page.emulate_media(color_scheme=scheme)
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return max(map(int, colour.removeprefix("rgb(").removesuffix(")").split(",")))

    assert brightness("dark") < 64 and brightness("light") > 192
