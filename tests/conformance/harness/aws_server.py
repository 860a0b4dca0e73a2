"""moto, wrapped so that a test can read each call, end or forget a job, and have calls refused, held or lost.

Callers are told apart by their access key ID, so scenarios share one server.
Usage: python -m harness.aws_server PORT FOLDER. Calls go to FOLDER/<caller>.jsonl.
"""

import json
import logging
import re
import socket
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from threading import Condition
from typing import Any
from urllib.parse import parse_qsl
from wsgiref.types import StartResponse, WSGIEnvironment
from xml.sax.saxutils import escape

from moto.emrcontainers.models import VirtualCluster, emrcontainers_backends
from moto.moto_server.werkzeug_app import DomainDispatcherApplication, create_backend_app
from werkzeug import Request, Response
from werkzeug.serving import WSGIRequestHandler, make_server

from harness import emr_clusters, emr_jobs
from harness.aws import Call, Rules
from harness.emr import Fault
from harness.emr_quotas import Buckets

EMR_SERVICES = ("emr-containers", emr_clusters.SERVICE)
EMR_ACTIONS = {
    ("POST", 1): "CreateVirtualCluster",
    ("GET", 1): "ListVirtualClusters",
    ("GET", 2): "DescribeVirtualCluster",
    ("DELETE", 2): "DeleteVirtualCluster",
    ("POST", 3): "StartJobRun",
    ("GET", 3): "ListJobRuns",
    ("GET", 4): "DescribeJobRun",
    ("DELETE", 4): "CancelJobRun",
}

EMR_TAG_ACTIONS = {"GET": "ListTagsForResource", "POST": "TagResource", "DELETE": "UntagResource"}


class StandIn:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._moto = DomainDispatcherApplication(create_backend_app)
        self._emr = emr_jobs.JobRuns()
        # By account and region.
        self._clusters: dict[tuple[str, str], emr_clusters.Clusters] = defaultdict(emr_clusters.Clusters)
        # What DescribeCluster says of each EKS cluster, by its name. moto's have no authentication mode.
        self._eks_clusters: dict[str, Any] = {}
        self._rules: dict[str, Rules] = defaultdict(Rules)
        self._buckets: dict[tuple[str, str], Buckets] = defaultdict(Buckets)
        # The caller and the role behind each access key that AssumeRole gave.
        self._sessions: dict[str, tuple[str, str]] = {}
        self._faults: dict[str, list[Fault]] = defaultdict(list)
        self._strikes: Counter[str] = Counter()
        self._released: set[str] = set()
        # One call at a time, so that the log's order is the order of effects. A held call lets others pass.
        self._turn = Condition()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        request = Request(environ)
        request.get_data()
        with self._turn:
            if request.path.startswith("/_test/"):
                response = _json(self._control(request.path.removeprefix("/_test/"), json.loads(request.data)))
            else:
                response = self._serve(request)
        return response(environ, start_response)

    def _control(self, what: str, order: dict[str, Any]) -> Any:
        caller = order["caller"]
        match what:
            case "rules":
                self._rules[caller] = Rules(**order["rules"])
            case "virtual-cluster":
                account, region = self._rules[caller].account, order["region"]
                backend = emrcontainers_backends[account][region]
                provider = {"type": "EKS", "id": "eks", "info": {"eksInfo": {"namespace": order["namespace"]}}}
                place = (account, region, backend.partition)
                cluster = VirtualCluster(order["namespace"], provider, "", *place, virtual_cluster_id=order["id"])
                backend.virtual_clusters[cluster.id] = cluster
                return cluster.id
            case "cluster":
                self._clusters[self._rules[caller].account, order["region"]].obey(order)
            case "eks-cluster":
                self._eks_clusters[order["cluster"]["name"]] = order["cluster"]
            case "job":
                self._emr.update(order["id"], order["fields"])
            case "jobs":
                return [vars(job) for job in self._emr.jobs.values() if job.caller == caller]
            case "faults":
                self._faults[caller] += [Fault(**fault) for fault in order["faults"]]
            case "strikes":
                return self._strikes
            case "release":
                self._released.add(order["id"])
                self._turn.notify_all()
            case _:
                raise ValueError(f"no such order: {what}")
        return None

    def _serve(self, request: Request) -> Response:
        scope = re.search(r"Credential=([^/]+)/\d+/([^/]+)/([^/]+)/", request.headers.get("Authorization", ""))
        if not scope:
            return Response("the request is not signed", status=403)
        key, region, service = scope.groups()
        caller, role = self._sessions.get(key, (key, ""))
        action, parameters = _describe(service, request)
        account = role.split(":")[4] if role else self._rules[caller].account
        call = Call(service, action, request.path, parameters, account=account, role=role)
        call.region, call.agent = region, request.headers.get("User-Agent", "")

        fault = self._strike(caller, call) or Fault("")
        if fault.held == "before":
            self._turn.wait_for(lambda: fault.id in self._released)
        error = fault.error and _emr_error(*fault.error[1:], status=fault.error[0])
        response = self._answer(request, call, caller, region) if fault.takes_effect else error or Response(status=503)

        call.status, call.answer = response.status_code, response.get_data().decode(errors="replace")
        call.fault, call.time = fault.kind, time.time()
        with (self._folder / f"{caller}.jsonl").open("a") as log:
            log.write(json.dumps(vars(call)) + "\n")

        if fault.held == "after":
            self._turn.wait_for(lambda: fault.id in self._released)
        if fault.loses_reply:
            with suppress(OSError):
                request.environ["werkzeug.socket"].shutdown(socket.SHUT_RDWR)
        return error or response

    def _strike(self, caller: str, call: Call) -> Fault | None:
        """The caller's oldest fault that fits the call and is not spent or released."""
        names = (None, call.parameters.get("name"), call.parameters.get("ClusterId"), call.path.rpartition("/")[2])
        for fault in self._faults[caller]:
            is_armed = self._strikes[fault.id] < fault.times and fault.id not in self._released
            if fault.action == call.action and fault.job in names and is_armed:
                self._strikes[fault.id] += 1
                return fault
        return None

    def _answer(self, request: Request, call: Call, caller: str, region: str) -> Response:
        rules, action = self._rules[caller], call.action
        if rules.quotas and call.service in EMR_SERVICES and not self._buckets[caller, region].admit(action):
            return _emr_error("ThrottlingException", "Rate exceeded")
        if reason := rules.objection(call):
            return _access_denied(call.service, f"not authorized to perform {call.service}:{action}: {reason}")
        if action == "CreateVirtualCluster" and rules.emr_is_locked_out:
            namespace = call.parameters["containerProvider"]["info"]["eksInfo"]["namespace"]
            return _emr_error("ValidationException", f"Unauthorized to perform read namespace on {namespace}")
        if call.service == "eks":
            return _json({"cluster": self._eks_clusters[call.path.removeprefix("/clusters/")]})
        if call.service == emr_clusters.SERVICE:
            try:
                return _json(self._clusters[call.account, region].answer(action, call.parameters))
            except emr_jobs.EmrError as error:
                return _emr_error(error.code, error.message)
        # moto cannot change a virtual cluster's tags.
        if call.service == "emr-containers" and action in EMR_TAG_ACTIONS.values():
            cluster = emrcontainers_backends[call.account][region].virtual_clusters[call.path.rpartition("/")[2]]
            removed = call.parameters.get("tagKeys", [])
            cluster.tags = {key: value for key, value in (cluster.tags or {}).items() if key not in removed} | call.tags
            return _json({"tags": cluster.tags})
        if action in emr_jobs.ACTIONS:
            clusters = emrcontainers_backends[call.account][region].virtual_clusters
            who = emr_jobs.Caller(caller, call.account, region, rules, clusters)
            try:
                return _json(self._emr.answer(who, action, call.path, call.parameters))
            except emr_jobs.EmrError as error:
                return _emr_error(error.code, error.message)

        replay = {**request.environ, "wsgi.input": BytesIO(request.get_data()), "HTTP_X_MOTO_ACCOUNT_ID": call.account}
        response = Response.from_app(self._moto, replay, buffered=True)
        # moto calls this a ValidationException, which the provider takes for an error and not for "absent".
        if action == "DescribeVirtualCluster" and b"doesn't exist" in response.data:
            return _emr_error("ResourceNotFoundException", "The virtual cluster doesn't exist.")
        # moto would count a terminated virtual cluster as its namespace's one for ever.
        if action == "DeleteVirtualCluster" and response.status_code == 200:
            emrcontainers_backends[call.account][region].virtual_clusters[call.path.rpartition("/")[2]].namespace = ""
        if action == "AssumeRole" and (key := re.search(r"<AccessKeyId>(\w+)<", response.get_data(as_text=True))):
            self._sessions[key[1]] = (caller, call.parameters["RoleArn"])
        return response


class WholeResponses(WSGIRequestHandler):
    # Under load, the provider's AWS SDK now and then closes a connection between a response's
    # headers and its body, and reports an error. Buffering sends the two together.
    wbufsize = 1 << 16

    def finish(self) -> None:
        # The buffer of a lost reply has nowhere to go.
        with suppress(OSError):
            super().finish()


def _describe(service: str, request: Request) -> tuple[str, dict[str, Any]]:
    body = request.get_data(as_text=True)
    if service == "emr-containers":
        action = EMR_ACTIONS.get((request.method, request.path.count("/")), request.method.title())
        if request.path.startswith("/tags/"):
            action = EMR_TAG_ACTIONS[request.method]
        query = {key: values if key in ("states", "tagKeys") else values[0] for key, values in request.args.lists()}
        return action, query | json.loads(body or "{}")
    if service == "eks":
        return "DescribeCluster", {}
    if "X-Amz-Target" in request.headers:
        return request.headers["X-Amz-Target"].partition(".")[2], json.loads(body)
    if service == "s3":
        # `PUT /name?ownershipControls` becomes PutBucketOwnershipControls, and so on.
        part = "".join(key[0].upper() + key[1:] for key in request.args if key != "x-id")
        verb = "Create" if (request.method, part) == ("PUT", "") else request.method.title()
        return f"{verb}Bucket{part}", {"body": body}
    form = dict(parse_qsl(body, keep_blank_values=True))
    return form.pop("Action"), form


def _json(value: Any) -> Response:
    return Response(json.dumps(value), mimetype="application/json")


def _emr_error(code: str, message: str, status: int = 400) -> Response:
    """EMR on EKS names the error in the header, and EMR on EC2 in the body."""
    body = json.dumps({"__type": code, "message": message})
    return Response(body, status, {"X-Amzn-ErrorType": code}, mimetype="application/json")


def _access_denied(service: str, message: str) -> Response:
    if service in EMR_SERVICES:
        return _emr_error("AccessDeniedException", message, 403)
    error = f"<Error><Code>AccessDenied</Code><Message>{escape(message)}</Message></Error>"
    body = error if service == "s3" else f"<ErrorResponse>{error}</ErrorResponse>"
    return Response(body, 403, mimetype="text/xml")


if __name__ == "__main__":
    logging.getLogger("werkzeug").setLevel(logging.WARNING)
    port, stand_in = int(sys.argv[1]), StandIn(Path(sys.argv[2]))
    make_server("127.0.0.1", port, stand_in, threaded=True, request_handler=WholeResponses).serve_forever()
