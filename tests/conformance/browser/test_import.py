"""A StartJobRun request, pasted in place of a claim."""

import json
import subprocess

from playwright.sync_api import expect

from harness.paths import EXAMPLES, FUNCTION_EMR

REQUEST = {
    "name": "<img src=x> report",
    "virtualClusterId": "p8d2f6h0j4l7n1s5u9w3a6c0e",
    "executionRoleArn": "arn:aws:iam::111122223333:role/spark",
    "jobDriver": {
        "sparkSubmitJobDriver": {
            "entryPoint": "s3://sales-jobs/report.py",
            "sparkSubmitParameters": "--conf spark.db.password=correct-horse",
        }
    },
}
TEXT = json.dumps(REQUEST, indent=2)


def test_a_request_becomes_what_the_command_makes_of_it(playground, tmp_path):
    (tmp_path / "request").write_text(TEXT)
    command = [str(FUNCTION_EMR), "import", "request", "--namespace=sales"]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)

    playground.choose("smallest")
    playground.paste(TEXT)
    assert (playground.text("#hint"), playground.text("#findings")) == ("This is a StartJobRun request.", "")
    expect(playground.page.locator("#graph")).to_be_hidden()
    playground.press("Convert to a SparkJob")
    assert playground.sources()[0] == printed.stdout
    assert playground.text("#subject") == "SparkJob sales/img-src-x-report"

    panel = playground.page.get_by_role("tabpanel", name="Import")
    for note in ("renamed <img src=x> report", "left out executionRoleArn", "left out the password"):
        expect(panel).to_contain_text(note)
    assert "correct-horse" not in playground.text("main")
    assert playground.page.locator("main img").count() == 0

    assert "error[not-allowed]" in playground.text("#findings")
    playground.paste(playground.sources()[1] + playground.text("#import pre"), "Settings")
    assert playground.text("#verdict") == "No problems"

    playground.paste((EXAMPLES / "smallest/claim.yaml").read_text())
    expect(panel).to_be_hidden()


def test_a_conversion_can_be_undone(playground):
    notes = playground.page.get_by_role("tab", name="Import")
    playground.paste(TEXT)
    playground.press("Convert to a SparkJob")
    playground.replace("  run: 0", "  run: 1")
    edited = playground.sources()
    expect(notes).to_be_visible()

    playground.press("Undo the conversion")
    assert playground.sources() == (TEXT, edited[1])
    expect(playground.page.get_by_role("button", name="Convert to a SparkJob")).to_be_visible()
    playground.press("Redo the conversion")
    assert playground.sources() == edited
    playground.press("Revert to the example")
    expect(notes).to_be_hidden()
    expect(playground.page.get_by_role("tabpanel", name="Manifest")).to_be_visible()


def test_a_request_that_cannot_be_converted_has_its_line_marked(playground):
    playground.paste(json.dumps(REQUEST | {"virtualClusterId": ["a"]}, indent=2))
    assert playground.marked_lines() == [3]
    assert "virtualClusterId must be text" in playground.text("#findings")
    expect(playground.page.get_by_role("button", name="Convert to a SparkJob")).to_be_hidden()
