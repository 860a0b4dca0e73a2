"""Whatever upstream's XRDs accept, ours accept and keep."""

import pytest

from harness.manifests import merged, packaged, read_one
from harness.paths import OUTSIDE

UPSTREAM = {path.stem: read_one(path) for path in sorted((OUTSIDE / "upstream-xrds").glob("*.yaml"))}
# These refuse nothing. The keywords that `narrowings` does not know are taken to refuse something.
HARMLESS = {"description", "x-kubernetes-preserve-unknown-fields"}
# Upstream's would hide the platform's release. The function falls back to the same value.
DROPPED_DEFAULTS = {".spec.jobParams.release"}


def ours(name):
    (xrd,) = [each for each in packaged("xrd") if each["metadata"]["name"] == UPSTREAM[name]["metadata"]["name"]]
    return xrd


def schema(xrd):
    (version,) = xrd["spec"]["versions"]
    return version["schema"]["openAPIV3Schema"]


def narrowings(old, new, path=""):
    """Each way in which `new` may refuse, prune or default otherwise a value that `old` accepts."""
    for keyword in sorted((old.keys() | new.keys()) - HARMLESS):
        was, now = old.get(keyword), new.get(keyword)
        match keyword:
            case "properties":
                for field, inner in (was or {}).items():
                    if field in (now or {}):
                        yield from narrowings(inner, now[field], f"{path}.{field}")
                    else:
                        yield f"{path}.{field}: pruned"
            case "items" if was and now:
                yield from narrowings(was, now, f"{path}[]")
            case "required":
                yield from (f"{path}.{field}: required" for field in now or [] if field not in (was or []))
            case "enum" if was and now:
                yield from (f"{path}: lacks {value}" for value in was if value not in now)
            case "default" if now is None and path in DROPPED_DEFAULTS:
                pass
            case _ if was != now and (now is not None or keyword in ("default", "nullable", "items")):
                yield f"{path}: {keyword}"


def test_there_are_four():
    assert list(UPSTREAM) == ["emr-on-eks", "iam-policy", "irsa", "s3"]


@pytest.mark.parametrize("name", UPSTREAM)
def test_our_schema_is_no_narrower(name):
    assert list(narrowings(schema(UPSTREAM[name]), schema(ours(name)))) == []


@pytest.mark.parametrize("name", UPSTREAM)
def test_the_names_that_cannot_change_are_the_same(name):
    old, new = UPSTREAM[name]["spec"], ours(name)["spec"]

    assert new["group"] == old["group"]
    for names in ("names", "claimNames"):
        assert old.get(names, {}).items() <= new.get(names, {}).items()
    assert [each["name"] for each in new["versions"]] == [each["name"] for each in old["versions"]]
    # An empty list lets every key through.
    keys = new.get("connectionSecretKeys")
    assert not keys or set(old.get("connectionSecretKeys") or ["any"]) <= set(keys)


def field(name, patch):
    return {"properties": {name: patch}}


@pytest.mark.parametrize(
    ("patch", "found"),
    [
        (field("policyArns", None), ".spec.policyArns: pruned"),
        (field("policyArns", {"maxItems": 10}), ".spec.policyArns: maxItems"),
        (field("policyArns", {"items": {"pattern": "^arn:"}}), ".spec.policyArns[]: pattern"),
        (field("awsAccountID", {"type": "integer"}), ".spec.awsAccountID: type"),
        (field("eksOIDC", {"default": "x"}), ".spec.eksOIDC: default"),
        (field("eksOIDC", {"enum": ["x"]}), ".spec.eksOIDC: enum"),
        ({"required": ["policyArns"]}, ".spec.policyArns: required"),
        ({"x-kubernetes-validations": [{"rule": "false"}]}, ".spec: x-kubernetes-validations"),
        (
            field("resourceConfig", field("deletionPolicy", {"enum": ["Delete"]})),
            ".spec.resourceConfig.deletionPolicy: lacks Orphan",
        ),
    ],
)
def test_the_comparison_can_fail(patch, found):
    narrowed = merged(schema(ours("irsa")), field("spec", patch))

    assert list(narrowings(schema(UPSTREAM["irsa"]), narrowed)) == [found]
