"""A stand-in for function-patch-and-transform. It does what examples/data-pipeline asks, and refuses all else.

As the real one does, it applies the environment's patches first, skips a patch whose source is missing, and gives
the composite and the environment a kind. It marks a resource ready or says nothing, and never marks one unready.
"""

import json
import re
from copy import deepcopy
from typing import Any

from crossplane.function import resource
from crossplane.function.proto.v1 import run_function_pb2 as fn

from harness import sdk

Object = dict[str, Any]

ENVIRONMENT = "apiextensions.crossplane.io/environment"
TO_OBJECT = [{"type": "convert", "convert": {"toType": "object", "format": "json"}}]


def run(request: fn.RunFunctionRequest, answer: fn.RunFunctionResponse) -> None:
    given = _exactly(resource.struct_to_dict(request.input), "apiVersion", "kind", "resources", "environment")
    if (given["apiVersion"], given["kind"]) != ("pt.fn.crossplane.io/v1beta1", "Resources"):
        raise sdk.Unsupported(f"an input of {given['apiVersion']} {given['kind']}")
    if request.desired.resources or ENVIRONMENT in request.context:
        raise sdk.Unsupported("an earlier step's resources or environment")
    composite = resource.struct_to_dict(request.observed.composite.resource)

    environment = {"apiVersion": "internal.crossplane.io/v1alpha1", "kind": "Environment"}
    for patch in _exactly(given["environment"], "patches")["patches"]:
        _from_composite(patch, composite, environment)
    answer.context[ENVIRONMENT] = environment

    desired_composite = {field: composite[field] for field in ("apiVersion", "kind")}
    for template in given["resources"]:
        key, desired = _exactly(template, "name", "base", "patches")["name"], template["base"]
        found = request.observed.resources.get(key)
        observed = resource.struct_to_dict(found.resource) if found else {}
        _copy(_get(observed, "metadata.name"), desired, "metadata.name")
        for patch in template["patches"]:
            if patch.get("type") == "ToCompositeFieldPath":
                _exactly(patch, "type", "fromFieldPath", "toFieldPath")
                _copy(_get(observed, patch["fromFieldPath"]), desired_composite, patch["toFieldPath"])
            else:
                _from_composite(patch, composite, desired)
        resource.update(answer.desired.resources[key], desired)
        if resource.get_condition(found, "Ready").status == "True":
            answer.desired.resources[key].ready = fn.READY_TRUE
    resource.update(answer.desired.composite, desired_composite)


def _from_composite(patch: Object, composite: Object, target: Object) -> None:
    match patch.get("type"):
        case "FromCompositeFieldPath":
            _exactly(patch, "type", "fromFieldPath", "toFieldPath")
            value = _get(composite, patch["fromFieldPath"])
        case "CombineFromComposite":
            is_converted = patch.get("transforms") == TO_OBJECT
            _exactly(patch, "type", "combine", "toFieldPath", *(["transforms"] if is_converted else []))
            text = _combined(patch["combine"], composite)
            value = json.loads(text) if text and is_converted else text
        case other:
            raise sdk.Unsupported(f"a patch of type {other}")
    _copy(value, target, patch["toFieldPath"])


def _combined(combine: Object, composite: Object) -> str | None:
    _exactly(combine, "variables", "strategy", "string")
    template: str = _exactly(combine["string"], "fmt")["fmt"]
    values = [_get(composite, _exactly(each, "fromFieldPath")["fromFieldPath"]) for each in combine["variables"]]
    # With one `%s` for each string, Python's formatting is Go's.
    is_plain = re.findall("%.?", template) == ["%s"] * len(values) and all(isinstance(it, str | None) for it in values)
    if combine["strategy"] != "string" or not is_plain:
        raise sdk.Unsupported(f"combining {values} by {template!r}")
    return None if None in values else template % tuple(values)


def _exactly(found: Object, *fields: str) -> Object:
    if found.keys() != set(fields):
        raise sdk.Unsupported(f"the fields {sorted(found)} in place of {sorted(fields)}")
    return found


def _segments(path: str) -> list[str]:
    if not re.fullmatch(r"\w+(\.\w+)*(\[[\w./-]+\])?", path):
        raise sdk.Unsupported(f"the field path {path}")
    dotted, _, last = path.partition("[")
    return dotted.split(".") + ([last.removesuffix("]")] if last else [])


def _get(value: Any, path: str) -> Any:
    for segment in _segments(path):
        if isinstance(value, list):
            raise sdk.Unsupported(f"reading a list's entry at {path}")
        value = (value or {}).get(segment)
    return value


def _copy(value: Any, target: Any, path: str) -> None:
    *parents, last = _segments(path)
    if value is None:
        return
    for segment in parents:
        target = target.setdefault(segment, {})
    if not last.isdigit():
        target[last] = deepcopy(value)
    elif isinstance(target, list) and int(last) == len(target):
        target.append(deepcopy(value))
    else:
        raise sdk.Unsupported(f"an index that is not the next of a list, at {path}")


if __name__ == "__main__":
    sdk.serve(run)
