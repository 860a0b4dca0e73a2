"""Someone's real configurations, sound and broken. Python's own JSON reader says what they hold."""

import json
import re

import pytest

from harness.clusters import PASSWORDS, REPORTED, cluster_in, least
from harness.crank import UNRESTRICTED, Failed, output_of
from harness.fleet import Fleet, Member
from harness.manifests import write
from harness.paths import FUNCTION_EMR
from harness.plans import Plan
from harness.waves import composite_of

TEXT = REPORTED.read_text()


def outline(classifications, properties="properties"):
    """Each classification's name, properties and children, however its keys are cased."""
    folded = [{key.lower(): value for key, value in each.items()} for each in classifications]
    return [
        (each["classification"], each.get(properties, {}), outline(each.get("configurations", []), properties))
        for each in folded
    ]


def properties_in(outlined):
    for _, properties, children in outlined:
        yield from properties.items()
        yield from properties_in(children)


def leaks(printed):
    return [line for line in printed.splitlines() if any(password in line for password in PASSWORDS)]


def rendered_template(configurations):
    """From `render`, since `plan` hides the passwords."""
    cluster = Member(composite_of(least(configurations=configurations)))
    Fleet().apply([cluster], UNRESTRICTED)
    return cluster.resources["cluster-1"]["spec"]["forProvider"]["templateBody"]


def test_text_and_structure_give_one_template_that_holds_everything():
    as_text, as_structure = map(rendered_template, (TEXT, json.loads(TEXT)))

    assert as_text == as_structure
    assert outline(cluster_in(as_text)["Configurations"], "configurationproperties") == outline(json.loads(TEXT))


@pytest.mark.parametrize("configurations", [TEXT, json.loads(TEXT)], ids=["text", "structure"])
def test_the_plans_template_lacks_the_passwords_and_nothing_else(configurations):
    plan = Plan.of(least(configurations=configurations), UNRESTRICTED)

    shown = cluster_in(plan.templates()["cluster-1"])["Configurations"]
    assert outline(shown, "configurationproperties") == outline(
        json.loads(re.sub("|".join(PASSWORDS), "[hidden]", TEXT))
    )
    assert leaks(json.dumps(vars(plan))) == []


@pytest.mark.parametrize("configurations", [TEXT, json.loads(TEXT)], ids=["text", "structure"])
def test_each_password_is_warned_of_by_its_key_alone(crank, tmp_path, configurations):
    claim = least(configurations=configurations)
    keys = [key for key, value in properties_in(outline(json.loads(TEXT))) if value in PASSWORDS]

    rendered = crank.render(composite_of(claim))
    printed = output_of(FUNCTION_EMR, "plan", write(tmp_path / "claim.yaml", [claim]))

    warned = [each for each in rendered.status["findings"] if each["check"] == "plain-password"]
    assert len(keys) == 4
    assert sorted(each["field"].rpartition("[")[2] for each in warned) == sorted(f"{key}]" for key in keys)
    assert all(each["field"] in printed for each in warned)
    assert leaks(json.dumps([rendered.status, rendered.results], indent=1) + printed) == []


def refusal(crank, configurations):
    """What Crossplane says of a new claim that is blocked."""
    with pytest.raises(Failed, match="fatal result: Found 1 blocking problem") as refused:
        crank.render(composite_of(least(configurations=configurations)))
    assert leaks(str(refused.value)) == []
    return str(refused.value)


PASSWORD = f'"bind_password": "{PASSWORDS[1]}",'
BROKEN = {
    "no comma": TEXT.replace(PASSWORD, PASSWORD.removesuffix(",")),
    "no quotes": TEXT.replace(f'"{PASSWORDS[1]}"', f"+{PASSWORDS[1]}"),
    "a quote inside": TEXT.replace(PASSWORD, f'"bind_password": "a"{PASSWORDS[1]}",'),
    "two commas": TEXT.replace(PASSWORD, PASSWORD + ","),
    "a second list": TEXT + "[]",
}


@pytest.mark.parametrize("damage", BROKEN)
def test_broken_json_is_refused_with_its_place(crank, damage):
    with pytest.raises(json.JSONDecodeError) as theirs:
        json.loads(BROKEN[damage])

    place = f"line {theirs.value.lineno}, column {theirs.value.colno}"
    assert f"spec.configurations: cannot be read: {place}: " in refusal(crank, BROKEN[damage])


def test_a_repeated_key_is_refused_with_its_place(crank):
    line = TEXT[: TEXT.index(PASSWORD)].count("\n") + 2

    said = refusal(crank, TEXT.replace(PASSWORD, f"{PASSWORD}\n{PASSWORD}"))

    assert re.search(rf"spec.configurations: .* line {line}, column \d+: the key `bind_password` is repeated", said)


def test_a_key_that_is_repeated_in_another_case_is_refused_with_its_place(crank):
    structure = json.loads(TEXT)
    structure[5]["Configurations"][0]["properties"] = {"HADOOP_HEAPSIZE": "1"}

    assert "spec.configurations[5].Configurations[0].properties: repeats `properties`" in refusal(crank, structure)
