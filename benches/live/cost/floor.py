"""A function with no logic: it returns its input's resources under the composite's name, and writes no status.

They come at once and count as Ready, unless the input has `waitsFor`, which lists by key what must be Ready first.
"""

import json
from typing import cast

from crossplane.function import resource
from crossplane.function.proto.v1 import run_function_pb2 as fn

from harness import sdk
from harness.manifests import Object

# It stands for the composite's name in the input.
NAME = "$(name)"
# As long as the longest of ours.
TTL_SECONDS = 600


def run(request: fn.RunFunctionRequest, answer: fn.RunFunctionResponse) -> None:
    name, observed = cast(Object, request.observed.composite.resource)["metadata"]["name"], request.observed.resources
    script = resource.struct_to_dict(request.input)
    waits_for = script.get("waitsFor", {})

    def is_ready(key: str) -> bool:
        return key in observed and resource.get_condition(observed[key].resource, "Ready").status == "True"

    for key, manifest in json.loads(script["resources"].replace(NAME, name)).items():
        if key in observed or all(map(is_ready, waits_for.get(key, []))):
            resource.update(answer.desired.resources[key], manifest)
            answer.desired.resources[key].ready = fn.READY_FALSE if waits_for and not is_ready(key) else fn.READY_TRUE
    if not all(map(is_ready, waits_for)):
        answer.desired.composite.ready = fn.READY_FALSE
    answer.meta.ttl.seconds = TTL_SECONDS


if __name__ == "__main__":
    sdk.serve(run)
