"""Where the page comes from, and where its function runs."""

import json
import subprocess

from playwright.sync_api import expect

from browser.examples import AT_THE_START, NOON
from harness.paths import EXAMPLES, FUNCTION_EMR, PACKAGED_EXAMPLES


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


def test_it_opens_with_the_smallest_job_and_notes_in_plain_words(tab, server):
    tab.open(f"http://127.0.0.1:{server.port}/")
    assert tab.texts(".note") == [
        "The job needs an EMR virtual cluster in its namespace, and the playground pretends that there is one.",
        "The hash in each resource's name is an example, and will differ in your cluster.",
    ]
    tab.press("To the end")
    assert (tab.text("#subject"), tab.text("#phase")) == ("SparkJob sales/report", "Succeeded")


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
