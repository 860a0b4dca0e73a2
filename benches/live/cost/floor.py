"""A function with no logic: it returns its input's resources at once, under the composite's name, as Ready."""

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
    composite = cast(Object, request.observed.composite.resource)
    manifests = str(request.input["resources"]).replace(NAME, composite["metadata"]["name"])
    for key, manifest in json.loads(manifests).items():
        resource.update(answer.desired.resources[key], manifest)
        answer.desired.resources[key].ready = fn.READY_TRUE
    answer.meta.ttl.seconds = TTL_SECONDS


if __name__ == "__main__":
    sdk.serve(run)
