"""The official Python SDK's stubs as the client. Crossplane 1.14 to 1.16 call only v1beta1."""

from importlib import import_module
from typing import Any

import grpc
import pytest
from crossplane.function import resource
from google.protobuf.unknown_fields import UnknownFieldSet

from harness.manifests import UNRESTRICTED, composite_of, job_run_composition, settings
from harness.waiting import TIMEOUT_SECONDS
from harness.waves import run_to_the_end


@pytest.fixture(params=["v1", "v1beta1"])
def api(request, runner):
    """The version's messages, and a way to call it."""
    package = f"crossplane.function.proto.{request.param}"
    with grpc.insecure_channel(runner) as channel:
        stub = import_module(f"{package}.run_function_pb2_grpc").FunctionRunnerServiceStub(channel)
        yield (
            import_module(f"{package}.run_function_pb2"),
            lambda message: stub.RunFunction(message, timeout=TIMEOUT_SECONDS),
        )


def request_for(fn, composite, observed):
    request = fn.RunFunctionRequest(meta=fn.RequestMeta(tag="a-tag"))
    request.input.update(job_run_composition()["spec"]["pipeline"][0]["input"])
    request.observed.composite.resource.update(composite)
    for key, obj in observed.items():
        request.observed.resources[key].resource.update(obj)
    return request


def answer_requirements(request, response):
    ((key, selector),) = response.requirements.extra_resources.items()
    assert (selector.kind, selector.match_name) == ("EnvironmentConfig", "function-emr")
    request.extra_resources[key].items.add().resource.update(settings("function-emr", UNRESTRICTED))


def test_every_wave_matches_what_the_cli_got(api, crank, inputs):
    fn, call = api
    for wave in run_to_the_end(crank, inputs.job("bare")):
        request = request_for(fn, wave.composite, wave.observed)
        answer_requirements(request, call(request))

        response = call(request)

        assert response.meta.tag == "a-tag"
        specs = {
            key: resource.struct_to_dict(each.resource)["spec"] for key, each in response.desired.resources.items()
        }
        assert specs == {key: each["spec"] for key, each in wave.rendered.resources.items()}
        assert response.desired.composite.resource["status"]["phase"] == wave.rendered.status["phase"]


def test_another_steps_work_passes_through(api, inputs):
    fn, call = api
    request = request_for(fn, composite_of(inputs.job("bare")), {})
    request.context.update({"theirs": {"list": [1.5, None, "é"]}})
    request.desired.composite.resource.update({"status": {"theirs": True}})
    request.desired.resources["theirs"].resource.update({"apiVersion": "example.org/v1", "kind": "Topic"})
    request.desired.resources["theirs"].ready = fn.READY_TRUE
    answer_requirements(request, call(request))

    response = call(request)

    assert response.context["theirs"] == request.context["theirs"]
    assert response.desired.composite.resource["status"]["theirs"] is True
    assert response.desired.resources["theirs"] == request.desired.resources["theirs"]
    assert "policy" in response.desired.resources


def test_fields_of_a_later_protocol_pass_through(api, inputs):
    fn, call = api
    request = request_for(fn, composite_of(inputs.job("bare")), {})
    request.desired.composite.resource.update({"status": {"theirs": True}})
    request.desired.resources["topic"].resource.update({"apiVersion": "example.org/v1", "kind": "Topic"})
    # The guardrails rewrite this one, since its boundary is blank.
    role = {"apiVersion": "iam.aws.crossplane.io/v1beta1", "kind": "Role"}
    request.desired.resources["notifier"].resource.update(role | {"spec": {"forProvider": {"permissionsBoundary": ""}}})

    def parts(state):
        return [state, state.composite, state.resources["topic"], state.resources["notifier"]]

    def unknown(message):
        fields: Any = UnknownFieldSet(message)
        return [(field.field_number, field.wire_type, field.data) for field in fields]

    for number, part in enumerate(parts(request.desired)):
        # The fields 100 to 103: a varint, a string, and a number of 32 and of 64 bits.
        part.MergeFromString(b"\xa0\x06%c\xaa\x06\x03new\xb5\x06four\xb9\x06of eight" % number)
    sent = list(map(unknown, parts(request.desired)))
    assert list(map(len, sent)) == [4] * 4

    first = call(request)
    answer_requirements(request, first)
    second = call(request)

    assert [list(map(unknown, parts(response.desired))) for response in (first, second)] == [sent, sent]
    assert "policy" in second.desired.resources
    assert resource.struct_to_dict(second.desired.resources["notifier"].resource)["spec"] == {"forProvider": {}}


def test_an_empty_request_gets_a_fatal_result(api):
    fn, call = api

    (result,) = call(fn.RunFunctionRequest()).results

    assert result.severity == fn.SEVERITY_FATAL
    assert result.message
