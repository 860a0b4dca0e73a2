"""A stand-in for function-auto-ready: a resource that no step has judged is ready if its condition says so."""

from crossplane.function import resource
from crossplane.function.proto.v1 import run_function_pb2 as fn

from harness import sdk


def run(request: fn.RunFunctionRequest, answer: fn.RunFunctionResponse) -> None:
    if request.input:
        raise sdk.Unsupported("an input")
    for key, desired in answer.desired.resources.items():
        is_ready = resource.get_condition(request.observed.resources.get(key), "Ready").status == "True"
        if desired.ready == fn.READY_UNSPECIFIED and is_ready:
            desired.ready = fn.READY_TRUE


if __name__ == "__main__":
    sdk.serve(run)
