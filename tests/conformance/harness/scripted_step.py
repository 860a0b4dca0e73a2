"""Somebody else's function, which does as its input says.

`resources` are composed, by key. `annotations` replace those of a resource that an earlier step desires, by key.
`context` is added to the pipeline's.
"""

from crossplane.function import resource
from crossplane.function.proto.v1 import run_function_pb2 as fn

from harness import sdk


def run(request: fn.RunFunctionRequest, answer: fn.RunFunctionResponse) -> None:
    script, desired = resource.struct_to_dict(request.input), answer.desired.resources
    for key, manifest in script.get("resources", {}).items():
        resource.update(desired[key], manifest)
        desired[key].ready = fn.READY_TRUE
    for key, annotations in script.get("annotations", {}).items():
        if key in desired:
            metadata = resource.struct_to_dict(desired[key].resource)["metadata"]
            desired[key].resource["metadata"] = metadata | {"annotations": annotations}
    answer.context.update(script.get("context", {}))


if __name__ == "__main__":
    sdk.serve(run)
