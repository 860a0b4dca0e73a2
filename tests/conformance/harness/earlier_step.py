"""Somebody else's function, on the official Python SDK. It composes a role that knows of no guardrails."""

import json

from crossplane.function import resource
from crossplane.function.proto.v1 import run_function_pb2 as fn

from harness import sdk

TRUST = {
    "Version": "2012-10-17",
    "Statement": [{"Effect": "Allow", "Principal": {"Service": "lambda.amazonaws.com"}, "Action": "sts:AssumeRole"}],
}


def run(request: fn.RunFunctionRequest, answer: fn.RunFunctionResponse) -> None:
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
    resource.update(answer.desired.resources["notifier-role"], role)
    answer.desired.resources["notifier-role"].ready = fn.READY_TRUE


if __name__ == "__main__":
    sdk.serve(run)
