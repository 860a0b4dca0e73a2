"""moto, wrapped so that a test can read each call, end or forget a job, and have calls refused.

Callers are told apart by their access key ID, so scenarios share one server.
Usage: python -m harness.aws_server PORT FOLDER. Calls go to FOLDER/<caller>.jsonl.
"""

import json
import logging
import re
import sys
from collections.abc import Iterable
from io import BytesIO
from pathlib import Path
from threading import Lock
from typing import Any
from urllib.parse import parse_qsl
from wsgiref.types import StartResponse, WSGIEnvironment
from xml.sax.saxutils import escape

from moto.emrcontainers.models import emrcontainers_backends
from moto.moto_server.werkzeug_app import DomainDispatcherApplication, create_backend_app
from werkzeug import Request, Response
from werkzeug.serving import WSGIRequestHandler, make_server

from harness.aws import ACCOUNT, Call, Rules

EMR_ACTIONS = {
    ("POST", 1): "CreateVirtualCluster",
    ("GET", 1): "ListVirtualClusters",
    ("GET", 2): "DescribeVirtualCluster",
    ("DELETE", 2): "DeleteVirtualCluster",
    ("POST", 3): "StartJobRun",
    ("GET", 4): "DescribeJobRun",
    ("DELETE", 4): "CancelJobRun",
}


class StandIn:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._moto = DomainDispatcherApplication(create_backend_app)
        self._rules: dict[str, Rules] = {}
        # One call at a time, so that the log's order is the order of effects.
        self._lock = Lock()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        request = Request(environ)
        request.get_data()
        with self._lock:
            response = self._control(request) if request.path.startswith("/_test/") else self._serve(request)
        return response(environ, start_response)

    def _control(self, request: Request) -> Response:
        order = json.loads(request.data)
        if request.path == "/_test/rules":
            self._rules[order["caller"]] = Rules(**order["rules"])
            return Response()
        jobs = emrcontainers_backends[ACCOUNT][order["region"]].job_runs
        if request.path == "/_test/forget":
            del jobs[order["id"]]
        else:
            vars(jobs[order["id"]]).update(order["fields"])
        return Response()

    def _serve(self, request: Request) -> Response:
        scope = re.search(r"Credential=([^/]+)/\d+/([^/]+)/([^/]+)/", request.headers.get("Authorization", ""))
        if not scope:
            return Response("the request is not signed", status=403)
        caller, region, service = scope.groups()
        action, parameters = _describe(service, request)
        call = Call(service, action, request.path, parameters)

        rules = self._rules.get(caller, Rules())
        if reason := rules.objection(call):
            response = _access_denied(service, f"not authorized to perform {service}:{action}: {reason}")
        elif action == "CreateVirtualCluster" and rules.emr_is_locked_out:
            namespace = parameters["containerProvider"]["info"]["eksInfo"]["namespace"]
            response = _emr_error("ValidationException", f"Unauthorized to perform read namespace on {namespace}")
        else:
            replay = {**request.environ, "wsgi.input": BytesIO(request.get_data())}
            response = Response.from_app(self._moto, replay, buffered=True)
            # moto calls this a ValidationException, which the provider takes for an error and not for "absent".
            if action == "DescribeVirtualCluster" and b"doesn't exist" in response.data:
                response = _emr_error("ResourceNotFoundException", "The virtual cluster doesn't exist.")
            if action == "StartJobRun" and rules.jobs_stay_submitted and response.status_code == 200:
                emrcontainers_backends[ACCOUNT][region].job_runs[json.loads(response.data)["id"]].state = "SUBMITTED"

        call.status, call.answer = response.status_code, response.get_data(as_text=True)
        with (self._folder / f"{caller}.jsonl").open("a") as log:
            log.write(json.dumps(vars(call)) + "\n")
        return response


class WholeResponses(WSGIRequestHandler):
    # Under load, the provider's AWS SDK now and then closes a connection between a response's
    # headers and its body, and reports an error. Buffering sends the two together.
    wbufsize = 1 << 16


def _describe(service: str, request: Request) -> tuple[str, dict[str, Any]]:
    body = request.get_data(as_text=True)
    if service == "emr-containers":
        action = EMR_ACTIONS.get((request.method, request.path.count("/")), request.method.title())
        return action, json.loads(body or "{}")
    if service == "s3":
        # `PUT /name?ownershipControls` becomes PutBucketOwnershipControls, and so on.
        part = "".join(key[0].upper() + key[1:] for key in request.args if key != "x-id")
        verb = "Create" if (request.method, part) == ("PUT", "") else request.method.title()
        return f"{verb}Bucket{part}", {"body": body}
    form = dict(parse_qsl(body, keep_blank_values=True))
    return form.pop("Action"), form


def _emr_error(code: str, message: str, status: int = 400) -> Response:
    return Response(json.dumps({"message": message}), status, {"X-Amzn-ErrorType": code}, mimetype="application/json")


def _access_denied(service: str, message: str) -> Response:
    if service == "emr-containers":
        return _emr_error("AccessDeniedException", message, 403)
    error = f"<Error><Code>AccessDenied</Code><Message>{escape(message)}</Message></Error>"
    body = error if service == "s3" else f"<ErrorResponse>{error}</ErrorResponse>"
    return Response(body, 403, mimetype="text/xml")


if __name__ == "__main__":
    logging.getLogger("werkzeug").setLevel(logging.WARNING)
    port, stand_in = int(sys.argv[1]), StandIn(Path(sys.argv[2]))
    make_server("127.0.0.1", port, stand_in, threaded=True, request_handler=WholeResponses).serve_forever()
