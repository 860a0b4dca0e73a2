"""Every claim in the manual is planned, every command is run by some test, and every link leads somewhere."""

import ast
import re
import shutil
from urllib.parse import urlsplit

import pytest

from harness import pages
from harness.crank import output_of
from harness.manifests import manifest, merged, parse, read_one, write
from harness.paths import BIN, EXAMPLES, FUNCTION_EMR, REPOSITORY, SUITE
from harness.plans import findings
from harness.shell import Shell

JOB = manifest(
    "emr.crossplane.io/v1alpha1",
    "SparkJob",
    "report",
    metadata={"namespace": "sales"},
    spec={"entryPoint": "s3://sales-jobs/report.py"},
)
SECTIONS = {(page, heading): text for page in pages.every() for heading, text in pages.sections(page).items()}


def having(language):
    return [place for place, text in SECTIONS.items() if pages.fenced(text, language)]


def findings_of(section):
    """Plans a section's claims under the manual's settings. The first line of a part says where it goes."""
    data, claims = pages.settings()["data"], []
    for block in pages.fenced(section, "yaml"):
        (shown,) = parse(block)
        match block.partition("\n")[0]:
            case "# Under spec":
                claims.append(merged(JOB, {"spec": shown}))
            case "# Under metadata":
                claims.append(merged(JOB, {"metadata": shown}))
            case "# An entry of guardrails.allow":
                data["guardrails"]["allow"].append(shown)
            case "# Under data, in the settings":
                entries = data["guardrails"]["allow"] + shown["guardrails"].get("allow", [])
                data = merged(merged(data, shown), {"guardrails": {"allow": entries}})
            case "# A step of examples/data-pipeline/composition.yaml":
                assert shown in read_one(EXAMPLES / "data-pipeline/composition.yaml")["spec"]["pipeline"]
            case "# In the values of Crossplane's Helm chart":
                usage = output_of(BIN / "crossplane-2", "core", "start", "--help")
                assert [flag for flag in shown["args"] if flag.partition("=")[0] not in usage] == []
            case _ if shown["kind"] != "EnvironmentConfig":
                claims.append(shown)
    return [each for claim in claims or [JOB] for each in findings(claim, data)]


@pytest.mark.parametrize("place", having("yaml"), ids=" ".join)
def test_what_a_section_shows_is_planned_with_no_finding(place):
    assert findings_of(SECTIONS[place]) == []


def test_a_recipe_without_its_entry_is_caught():
    recipe = SECTIONS["docs/tasks/recipes.md", "## MSK"].replace("{namespaces: [sales]", "{namespaces: [hr]")
    assert [each["check"] for each in findings_of(recipe)] == ["not-allowed"]


def test_the_finding_that_the_manual_quotes_is_the_functions():
    (quoted,) = pages.blocks("docs/tasks/failed-job.md", "## The claim is held", "text")
    (found,) = findings(merged(JOB, {"spec": {"access": {"read": ["s3://hr-payroll/"]}}}), pages.settings()["data"])
    assert " ".join(quoted.split()) == f"{found['field']}: {found['message']}"


def asked_for(source):
    """The arguments of each call of `pages.blocks` whose commands are all kept, so none is assigned to `_`."""
    nodes = list(ast.walk(ast.parse(source)))
    partly = {
        it.value for it in nodes if isinstance(it, ast.Assign) and re.search(r"\b_\b", ast.unparse(it.targets[0]))
    }
    calls = [it for it in nodes if isinstance(it, ast.Call) and ast.unparse(it.func) == "pages.blocks"]
    return {tuple(map(ast.literal_eval, it.args)) for it in calls if it not in partly and not it.keywords}


def test_some_test_asks_for_the_commands_of_each_section():
    asked = {each for file in SUITE.glob("*/*.py") for each in asked_for(file.read_text())}
    assert [(page, heading) for page, heading in having("sh") if not {(page, heading), (page,)} & asked] == []
    assert asked_for('kept, _ = pages.blocks("a")  # pages.blocks("b")\npages.blocks("c", "d")') == {("c", "d")}


@pytest.fixture
def shell(tmp_path):
    """Its folder has the examples and the manual's settings."""
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    write(tmp_path / "settings.yaml", [pages.settings()])
    return Shell(tmp_path)


def test_make_has_the_targets_that_the_manual_names():
    """CI itself runs them, or their scripts, so here `make` only plans them."""
    blocks = [
        *pages.blocks("README.md"),
        *pages.blocks("docs/tasks/install.md", "## Build and push"),
        *pages.blocks("docs/tasks/playground.md"),
    ]
    for line in "".join(blocks).splitlines():
        program, *arguments = line.partition("#")[0].split()
        if program == "make":
            assert output_of("make", "--dry-run", "--no-print-directory", "-C", REPOSITORY, *arguments)
        else:
            assert program == "dist/function-emr" and output_of(FUNCTION_EMR, *arguments, "--help")


def test_the_request_is_imported_and_planned_and_starts_nothing(shell):
    (request,) = pages.blocks("docs/tasks/import.md", "## 1. Convert the requests", "json")
    (shell.folder / "etl.json").write_text(request)
    convert, plan = pages.blocks("docs/tasks/import.md")

    entries = shell.run(convert).partition("`guardrails.allow`:\n")[2]
    config = pages.settings()
    config["data"]["guardrails"]["allow"] = parse(entries)[0]
    write(shell.folder / "settings.yaml", [config])

    assert "Nothing starts while `spec.run` is 0" in shell.run(plan)


def test_a_pull_request_is_compared(shell):
    for branch, spec in (("main", {}), ("branch", {"run": 2})):
        (shell.folder / branch / "teams").mkdir(parents=True)
        write(shell.folder / branch / "teams/report.yaml", [merged(JOB, {"spec": spec})])

    assert "Number/2" in shell.run(*pages.blocks("docs/tasks/preview.md", "## What will this pull request do?"))


def test_the_pipeline_is_planned_and_rendered(shell):
    printed = shell.run(*pages.blocks("docs/tasks/composition.md"))

    assert "The status of the SparkJob step `load`" in printed
    assert read_one(shell.folder / "examples/data-pipeline/load-failed/composite.yaml")["status"]["load"]


@pytest.mark.xdist_group("default-ports")
def test_an_example_is_planned_and_then_rendered_by_crossplanes_cli(shell):
    plan, render = pages.blocks("examples/README.md")
    assert "Grants" in shell.run(plan)

    serve, *commands = render.splitlines()
    printed = shell.run(serve, "trap 'kill $!' EXIT", *commands)
    assert "kind: JobRun" in printed


def anchors(file):
    """As GitHub makes them of the headings."""
    prose = pages.prose(file.read_text())
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in re.findall(r"(?m)^#+ (.*)", prose)}


@pytest.mark.parametrize("page", pages.every())
def test_every_link_leads_somewhere(page):
    def is_broken(link):
        target = (REPOSITORY / page).parent / link.path if link.path else REPOSITORY / page
        return not target.exists() or (link.fragment and link.fragment not in anchors(target))

    links = map(urlsplit, re.findall(r"\]\(([^)]+)\)", (REPOSITORY / page).read_text()))
    assert [link.geturl() for link in links if not link.scheme and is_broken(link)] == []


def test_every_page_that_the_code_names_exists():
    pattern = r"\bdocs/[a-z/-]*\.md"
    named = output_of("git", "-C", REPOSITORY, "grep", "--only-matching", "-h", pattern, "--", ":!*.md").split()
    assert named and {each for each in named if not (REPOSITORY / each).exists()} == set()
