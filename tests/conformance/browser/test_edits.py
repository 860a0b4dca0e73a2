"""Typing and pasting."""

import json
import re

import pytest
import yaml
from playwright.sync_api import expect

from browser.examples import AT_THE_START
from harness.paths import EXAMPLES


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

    playground.editor().fill(playground.editor().input_value() + "#" * 300_000)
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


def test_a_missing_colon_marks_its_own_line(playground):
    playground.choose("smallest")
    playground.replace("  name: report", "  name report")
    assert playground.marked_lines() == [5]
    assert "this key has no colon" in playground.text("#findings")


@pytest.mark.parametrize(
    ("right", "wrong"), [("entryPoint:", "entryPont:"), ("kind: SparkJob", "kind: SparkJb"), ("  name:", "\tname:")]
)
def test_a_pasted_claim_with_a_typo_inherits_neither_steps_nor_a_result(playground, right, wrong):
    playground.choose("smallest")
    at_the_start = playground.states()
    playground.press("To the end")
    other = playground.editor().input_value().replace("name: report", "name: other")

    playground.paste(other.replace(right, wrong))
    assert "error" in playground.text("#verdict")
    assert "Succeeded" not in playground.page.locator("#result").inner_text()
    playground.paste(other)
    assert (playground.text("#subject"), playground.states()) == ("SparkJob sales/other", at_the_start)


def test_a_claim_of_another_kind_starts_over_though_its_name_is_the_same(playground):
    playground.choose("smallest")
    playground.press("To the end")
    playground.paste(
        "{apiVersion: emr.crossplane.io/v1alpha1, kind: SparkRole, metadata: {name: report, namespace: sales}}"
    )
    playground.paste((EXAMPLES / "smallest/claim.yaml").read_text())
    assert playground.text("#phase") == "Provisioning"


def test_the_last_good_result_is_never_another_examples(playground):
    playground.replace("    region:", "\tregion:")
    playground.choose("bucket")
    playground.choose("wordcount")
    assert playground.page.locator("#result").inner_text() == "There is no result yet. Findings says why."
    playground.replace("\tregion:", "    region:")
    expect(playground.page.locator("#graph")).to_be_visible()
    assert playground.states() == AT_THE_START


def test_revert_can_be_undone_and_so_can_the_undoing(playground):
    example = playground.sources()
    playground.replace("name: wordcount", "name: mine")
    playground.replace("kind:", "# Mine.\nkind:", "Settings")
    mine = playground.sources()
    playground.press("Revert to the example")
    assert playground.sources() == example

    playground.choose("bucket")
    expect(playground.page.get_by_role("button", name="Undo")).to_be_hidden()
    playground.choose("wordcount")
    playground.replace("name: wordcount", "name: later")
    later = playground.sources()
    playground.press("Undo reverting")
    assert (playground.sources(), playground.text("#subject")) == (mine, "EMRContainer analytics/mine")
    playground.press("Redo reverting")
    assert playground.sources() == later
