"""Stands between Crossplane and a function, and saves each request as the bytes that were sent."""

# grpc's classes take type arguments only in their stubs.
from __future__ import annotations

import argparse
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import grpc
from crossplane.function import runtime

SERVICE = "apiextensions.fn.proto.v1.FunctionRunnerService"

if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    for flag in ("--address", "--tls-certs-dir", "--function", "--folder"):
        parser.add_argument(flag, required=True)
    flags = parser.parse_args()
    channel = grpc.insecure_channel(flags.function)
    function: grpc.UnaryUnaryMultiCallable[bytes, bytes] = channel.unary_unary(f"/{SERVICE}/RunFunction")
    numbers = count()

    def relay(request: bytes, _: grpc.ServicerContext) -> bytes:
        partial = Path(flags.folder, f"{next(numbers):06}")
        partial.write_bytes(request)
        partial.rename(partial.with_suffix(".binpb"))
        return function(request)

    handler: grpc.RpcMethodHandler[bytes, bytes] = grpc.unary_unary_rpc_method_handler(relay)
    methods = {"RunFunction": handler}
    server = grpc.server(ThreadPoolExecutor(1), [grpc.method_handlers_generic_handler(SERVICE, methods)])
    server.add_secure_port(flags.address, runtime.load_credentials(flags.tls_certs_dir))
    server.start()
    server.wait_for_termination()
