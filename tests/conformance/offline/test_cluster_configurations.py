"""A cluster's configurations, valid and broken. Python's own JSON reader says what they hold."""

import json
import re

import pytest

from harness.clusters import cluster_in, least, password_keys
from harness.composites import Member, RenderedComposites
from harness.crank import Failed, output_of
from harness.manifests import UNRESTRICTED, composite_of, write
from harness.paths import FUNCTION_EMR
from harness.plans import Plan

# A claim gives them as text or as a structure.
both_forms = pytest.mark.parametrize("form", [str, json.loads], ids=["text", "structure"])


def outline(classifications, properties="properties"):
    """Each classification's name, properties and children, however its keys are cased."""
    folded = [{key.lower(): value for key, value in each.items()} for each in classifications]
    return [
        (each["classification"], each.get(properties, {}), outline(each.get("configurations", []), properties))
        for each in folded
    ]


def leaks(inputs, printed):
    return [line for line in printed.splitlines() if any(password in line for password in inputs.passwords)]


def rendered_template(configurations):
    """From `render`, since `plan` hides the passwords."""
    cluster = Member(composite_of(least(configurations=configurations)))
    RenderedComposites().apply([cluster], UNRESTRICTED)
    return cluster.resources["cluster-1"]["spec"]["forProvider"]["templateBody"]


def test_text_and_structure_give_one_template_that_holds_everything(inputs):
    as_text, as_structure = map(rendered_template, (inputs.configurations, json.loads(inputs.configurations)))

    assert as_text == as_structure
    assert outline(cluster_in(as_text)["Configurations"], "configurationproperties") == outline(
        json.loads(inputs.configurations)
    )


@both_forms
def test_the_plans_template_lacks_the_passwords_and_nothing_else(inputs, form):
    plan = Plan.of(least(configurations=form(inputs.configurations)), UNRESTRICTED)

    shown = cluster_in(plan.templates()["cluster-1"])["Configurations"]
    assert outline(shown, "configurationproperties") == outline(
        json.loads(re.sub("|".join(inputs.passwords), "[hidden]", inputs.configurations))
    )
    assert leaks(inputs, json.dumps(vars(plan))) == []


@both_forms
def test_each_password_is_warned_of_by_its_key_alone(crank, tmp_path, inputs, form):
    claim = least(configurations=form(inputs.configurations))
    keys = password_keys(inputs.configurations, inputs.passwords)

    rendered = crank.render(composite_of(claim))
    printed = output_of(FUNCTION_EMR, "plan", write(tmp_path / "claim.yaml", [claim]))

    warned = [each for each in rendered.status["findings"] if each["check"] == "plain-password"]
    assert sorted(each["field"].rpartition("[")[2] for each in warned) == sorted(f"{key}]" for key in keys)
    assert all(each["field"] in printed for each in warned)
    assert leaks(inputs, json.dumps([rendered.status, rendered.results], indent=1) + printed) == []


def refusal(crank, inputs, configurations):
    """What Crossplane says of a new claim that is blocked."""
    with pytest.raises(Failed, match="fatal result: Found 1 blocking problem") as refused:
        crank.render(composite_of(least(configurations=configurations)))
    assert leaks(inputs, str(refused.value)) == []
    return str(refused.value)


# What takes the place of a password and the comma after it.
DAMAGE = {"no comma": '"{}"', "no quotes": "+{},", "a quote inside": '"a"{}",', "two commas": '"{}",,'}


@pytest.mark.parametrize("damage", [*DAMAGE, "a second list"])
def test_broken_json_is_refused_with_its_place(crank, inputs, damage):
    text, password = inputs.configurations, inputs.passwords[1]
    broken = text.replace(f'"{password}",', DAMAGE[damage].format(password)) if damage in DAMAGE else text + "[]"
    with pytest.raises(json.JSONDecodeError) as theirs:
        json.loads(broken)

    place = f"line {theirs.value.lineno}, column {theirs.value.colno}"
    assert f"spec.configurations: cannot be read: {place}: " in refusal(crank, inputs, broken)


def test_a_repeated_key_is_refused_with_its_place(crank, inputs):
    text = inputs.configurations
    ((entry, key), *_) = re.findall(f'("([^"]+)": "{inputs.passwords[1]}",)', text)
    line = text[: text.index(entry)].count("\n") + 2

    said = refusal(crank, inputs, text.replace(entry, f"{entry}\n{entry}"))

    assert re.search(rf"spec.configurations: .* line {line}, column \d+: the key `{key}` is repeated", said)


def test_a_key_that_is_repeated_in_another_case_is_refused_with_its_place(crank, inputs):
    structure = json.loads(inputs.configurations)
    index = next(index for index, each in enumerate(structure) if each.get("Configurations"))
    structure[index]["Configurations"][0]["properties"] = {"HADOOP_HEAPSIZE": "1"}

    said = refusal(crank, inputs, structure)

    assert f"spec.configurations[{index}].Configurations[0].properties: repeats `properties`" in said
