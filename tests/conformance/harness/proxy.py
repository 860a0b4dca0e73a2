"""A proxy before moto, which passes an S3 or Glue request on only if iam-simulate finds that a role may make it.

It does not check signatures: whoever calls has the role that the test chose.

A call that it does not know fails the test. Two things are modelled, and were not seen on AWS:

- A missing key is a 404 only if the role may call `s3:ListBucket` with that key as `s3:prefix`, and otherwise a 403.
  AWS documents the 403 for a caller without `s3:ListBucket`, but not how a condition on the prefix counts. The grant
  of a folder's bare name rests on this rule, as does the warning where it is withheld.
- Only the role's own policies are judged. No bucket policy or boundary denies, and another account's catalog allows.
"""

import json
import logging
from collections.abc import Iterable
from contextlib import closing
from http.client import HTTPConnection
from threading import Thread
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIEnvironment
from xml.etree import ElementTree

from werkzeug import Request, Response
from werkzeug.serving import make_server

from harness import permissions
from harness.iam import Evaluator, Role
from harness.permissions import Permission, UnknownCall
from harness.processes import new_port
from harness.scenario import REGION
from harness.waiting import TIMEOUT_SECONDS

_S3_NAMESPACE = "http://s3.amazonaws.com/doc/2006-03-01/"
_HOP_BY_HOP = {"connection", "expect", "transfer-encoding"}


class Proxy:
    """Serves from a thread of the test's own process."""

    def __init__(self) -> None:
        self._evaluator = Evaluator()
        self._moto = ""
        self._role: Role | None = None
        self._verdicts: dict[Permission, bool] = {}
        # What could not be judged. A client may swallow the error, so the test must look here.
        self.faults: list[str] = []

        logging.getLogger("werkzeug").setLevel(logging.WARNING)
        self._server = make_server("127.0.0.1", new_port(), self._serve, threaded=True)
        self.url = f"http://127.0.0.1:{self._server.port}"
        Thread(target=self._server.serve_forever, daemon=True).start()

    def close(self) -> None:
        self._server.shutdown()
        self._evaluator.close()

    def guard(self, moto_url: str, role: Role) -> None:
        """From now on requests are that role's, and go to that server. Earlier verdicts are forgotten."""
        self._moto, self._role, self._verdicts = urlsplit(moto_url).netloc, role, {}

    @property
    def allowed(self) -> list[str]:
        return [str(each) for each, verdict in self._verdicts.copy().items() if verdict]

    @property
    def denied(self) -> list[str]:
        return [str(each) for each, verdict in self._verdicts.copy().items() if not verdict]

    def _serve(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        request = Request(environ)
        # A refused upload is read too, or its client would see a broken connection and not the refusal.
        request.get_data()
        try:
            response = self._glue(request) if "X-Amz-Target" in request.headers else self._s3(request)
        except Exception as error:
            self.faults.append(repr(error))
            response = Response(repr(error), 400)
        return response(environ, start_response)

    def _glue(self, request: Request) -> Response:
        assert self._role
        needed = permissions.for_glue(request, REGION, self._role.account)
        if self._allows(*needed):
            return self._forward(request)
        error = {"__type": "AccessDeniedException", "Message": f"not authorized to perform: {needed[0].action}"}
        return Response(json.dumps(error), 400, content_type="application/x-amz-json-1.1")

    def _s3(self, request: Request) -> Response:
        bucket, key = permissions.bucket_and_key(request.path)
        if request.method == "POST" and "delete" in request.args:
            return self._delete_objects(request, bucket)
        if not self._allows(*permissions.for_s3(request)):
            return _access_denied()
        response = self._forward(request)
        # This rule is a model, and was not seen on AWS: only a caller who may list with the key as
        # `s3:prefix` learns that the key is missing.
        is_missing = response.status_code == 404 and key and request.method in ("GET", "HEAD")
        if is_missing and not self._allows(permissions.to_list(bucket, key)):
            return _access_denied()
        return response

    def _delete_objects(self, request: Request, bucket: str) -> Response:
        """S3 answers 200 whatever it refuses, and names each refused key in the body."""
        asked = ElementTree.fromstring(request.get_data())
        if asked.find(".//{*}VersionId") is not None:
            raise UnknownCall("DeleteObjects with a version")
        permitted, result = ElementTree.Element("Delete"), ElementTree.Element("DeleteResult", xmlns=_S3_NAMESPACE)
        for key in (each.text or "" for each in asked.iterfind(".//{*}Key")):
            if self._allows(permissions.on_object("s3:DeleteObject", bucket, key)):
                permitted.append(_element("Object", Key=key))
                result.append(_element("Deleted", Key=key))
            else:
                result.append(_element("Error", Key=key, Code="AccessDenied", Message="Access Denied"))
        if len(permitted) and (response := self._forward(request, ElementTree.tostring(permitted))).status_code != 200:
            return response
        return Response(ElementTree.tostring(result), mimetype="application/xml")

    def _allows(self, *needed: Permission) -> bool:
        """Judges them all, so that `denied` is complete."""
        assert self._role
        for each in needed:
            if each not in self._verdicts:
                verdict = self._evaluator.verdict(self._role.calls(each.action, each.resource, each.context))
                if verdict not in ("Allowed", "ImplicitlyDenied", "ExplicitlyDenied"):
                    raise RuntimeError(f"{each}: {verdict}")
                self._verdicts[each] = verdict == "Allowed"
        return all(self._verdicts[each] for each in needed)

    def _forward(self, request: Request, other_body: bytes | None = None) -> Response:
        dropped = _HOP_BY_HOP | {"content-length"} | ({"content-md5"} if other_body else set())
        headers = {name: value for name, value in request.headers if name.lower() not in dropped}
        with closing(HTTPConnection(self._moto, timeout=TIMEOUT_SECONDS)) as connection:
            connection.request(request.method, request.environ["RAW_URI"], other_body or request.get_data(), headers)
            answer = connection.getresponse()
            kept = [pair for pair in answer.getheaders() if pair[0].lower() not in {*_HOP_BY_HOP, "date", "server"}]
            # Given as a list, the body leaves Content-Length alone, which for a HEAD is the object's size.
            return Response([answer.read()], answer.status, kept)


def _element(tag: str, **children: str) -> ElementTree.Element:
    element = ElementTree.Element(tag)
    for name, text in children.items():
        ElementTree.SubElement(element, name).text = text
    return element


def _access_denied() -> Response:
    error = _element("Error", Code="AccessDenied", Message="Access Denied")
    return Response(ElementTree.tostring(error), 403, mimetype="application/xml")
