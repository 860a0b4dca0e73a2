"""Serves a function on Crossplane's own Python SDK, with the flags that every function takes."""

import argparse
from collections.abc import Callable

import grpc
from crossplane.function import response, runtime
from crossplane.function.proto.v1 import run_function_pb2 as fn
from crossplane.function.proto.v1 import run_function_pb2_grpc as fn_grpc

# It is given a response that holds the request's desired state and context.
Step = Callable[[fn.RunFunctionRequest, fn.RunFunctionResponse], None]


class Unsupported(Exception):
    """A stand-in was asked for something that it does not do. That becomes a fatal result."""


class _Function(fn_grpc.FunctionRunnerServiceServicer):
    def __init__(self, step: Step) -> None:
        self._step = step

    async def RunFunction(self, request: fn.RunFunctionRequest, _: grpc.ServicerContext) -> fn.RunFunctionResponse:
        answer = response.to(request)
        try:
            self._step(request, answer)
        except Unsupported as error:
            response.fatal(answer, f"this stand-in does not support {error}")
        return answer


def serve(step: Step) -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--address", required=True)
    security = parser.add_mutually_exclusive_group(required=True)
    security.add_argument("--tls-certs-dir")
    security.add_argument("--insecure", action="store_true")
    flags = parser.parse_args()
    credentials = runtime.load_credentials(flags.tls_certs_dir)
    runtime.serve(_Function(step), flags.address, creds=credentials, insecure=flags.insecure)
