"""botocore's model of EMR's calls. botocore's own validator skips maximums, patterns and enums, which AWS enforces."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

TYPES = {"structure": "dict", "map": "dict", "list": "list", "string": "str", "integer": "int"}
# The model's patterns spell that range of characters as Java does, and Python needs it otherwise.
BEYOND_16_BITS = (r"\uD800\uDC00-\uDBFF\uDFFF", r"\U00010000-\U0010FFFF")


@cache
def operation(service: str, action: str) -> Any:
    import botocore.session  # Slow to import.

    return botocore.session.get_session().get_service_model(service).operation_model(action)


def start_job_run() -> Any:
    """The shape of the request."""
    return operation("emr-containers", "StartJobRun").input_shape


def violations(value: Any, shape: Any, path: str = "") -> Iterator[str]:
    """An unknown field is one too, where AWS would ignore it."""
    limits = shape.metadata
    if type(value).__name__ != TYPES[shape.type_name]:
        yield f"{path} must be of the type {shape.type_name}"
        return

    size = value if isinstance(value, int) else len(value)
    if not limits.get("min", size) <= size <= limits.get("max", size):
        yield f"{path} must have a size from {limits.get('min', 0)} to {limits.get('max')}"
    if "pattern" in limits and not re.fullmatch(limits["pattern"].replace(*BEYOND_16_BITS), value, re.DOTALL):
        yield f"{path} must match {limits['pattern']}"
    if "enum" in limits and value not in limits["enum"]:
        yield f"{path} must be one of {limits['enum']}"

    if shape.type_name == "structure":
        yield from (f"{path}.{name} is required" for name in shape.required_members if name not in value)
        for name, inner in value.items():
            if name in shape.members:
                yield from violations(inner, shape.members[name], f"{path}.{name}")
            else:
                yield f"{path}.{name} is not a field"
    elif shape.type_name == "list":
        for inner in value:
            yield from violations(inner, shape.member, f"{path}[]")
    elif shape.type_name == "map":
        for key, inner in value.items():
            yield from violations(key, shape.key, f"a key of {path}")
            yield from violations(inner, shape.value, f"{path}.{key}")


def fields(shape: Any, path: str = "", outer: tuple[str, ...] = ()) -> dict[str, Any]:
    """The shapes inside one, by paths as `manifests.fields_of` has them. A shape inside itself is not entered."""
    found = {path: shape}
    if shape.name not in outer:
        if shape.type_name == "structure":
            for name, inner in shape.members.items():
                found |= fields(inner, f"{path}.{name}", (*outer, shape.name))
        elif shape.type_name == "list":
            found |= fields(shape.member, f"{path}[]", (*outer, shape.name))
    return found
