"""Somebody else's function, on the official Python SDK. It composes a role that knows of no guardrails."""

import argparse
import json

import grpc
from crossplane.function import resource, response, runtime
from crossplane.function.proto.v1 import run_function_pb2 as fn
from crossplane.function.proto.v1 import run_function_pb2_grpc as fn_grpc

TRUST = {
    "Version": "2012-10-17",
    "Statement": [{"Effect": "Allow", "Principal": {"Service": "lambda.amazonaws.com"}, "Action": "sts:AssumeRole"}],
}


class Notifier(fn_grpc.FunctionRunnerServiceServicer):
    async def RunFunction(self, request: fn.RunFunctionRequest, _: grpc.ServicerContext) -> fn.RunFunctionResponse:
        config = resource.struct_to_dict(request.observed.composite.resource)["spec"]["resourceConfig"]
        role = {
            "apiVersion": "iam.aws.crossplane.io/v1beta1",
            "kind": "Role",
            "spec": {
                "providerConfigRef": {"name": config["providerConfigName"]},
                "forProvider": {
                    "assumeRolePolicyDocument": json.dumps(TRUST),
                    "tags": [{"key": "Purpose", "value": "notifier"}, *config.get("tags", [])],
                },
            },
        }
        answer = response.to(request)
        resource.update(answer.desired.resources["notifier-role"], role)
        answer.desired.resources["notifier-role"].ready = fn.READY_TRUE
        return answer


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--address", required=True)
    parser.add_argument("--tls-certs-dir", required=True)
    flags = parser.parse_args()
    runtime.serve(Notifier(), flags.address, creds=runtime.load_credentials(flags.tls_certs_dir), insecure=False)
