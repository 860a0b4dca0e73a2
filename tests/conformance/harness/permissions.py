"""The permissions that AWS asks of each S3 and Glue request that Spark makes."""

import json
from dataclasses import dataclass
from urllib.parse import unquote

from werkzeug import Request

from harness.manifests import Object


class UnknownCall(Exception):
    """No table here has the request, so nobody can say what AWS would ask of it."""


@dataclass(frozen=True)
class Permission:
    action: str
    resource: str
    # The request's `s3:prefix`, if it has one.
    prefix: str | None = None

    @property
    def context(self) -> Object:
        return {} if self.prefix is None else {"s3:prefix": self.prefix}

    def __str__(self) -> str:
        """As in `s3:ListBucket s3://lake/raw/`, or `glue:GetTable 111122223333:table/sales/orders`."""
        _, _, service, _, account, name = self.resource.split(":", 5)
        if service == "glue":
            return f"{self.action} {account}:{name}"
        return f"{self.action} s3://{name}" + ("" if self.prefix is None else f"/{self.prefix}")


# The parameters that narrow or page a call. The others say which call it is.
_NARROWING = {
    *("continuation-token", "delimiter", "encoding-type", "fetch-owner", "key-marker", "marker", "max-keys"),
    *("max-parts", "max-uploads", "part-number-marker", "prefix", "start-after", "upload-id-marker", "x-id"),
}
_ON_A_BUCKET = {
    "HEAD": "s3:ListBucket",
    "GET": "s3:ListBucket",
    "GET list-type": "s3:ListBucket",
    "GET versions": "s3:ListBucketVersions",
    "GET uploads": "s3:ListBucketMultipartUploads",
}
_ON_AN_OBJECT = {
    "HEAD": "s3:GetObject",
    "GET": "s3:GetObject",
    "PUT": "s3:PutObject",
    "DELETE": "s3:DeleteObject",
    "POST uploads": "s3:PutObject",
    "PUT partNumber uploadId": "s3:PutObject",
    "POST uploadId": "s3:PutObject",
    "GET uploadId": "s3:ListMultipartUploadParts",
    "DELETE uploadId": "s3:AbortMultipartUpload",
}
_BY_HEADER = {"x-amz-acl": "s3:PutObjectAcl", "x-amz-tagging": "s3:PutObjectTagging"}

# Where each call has the name of its database, and of its table.
_GLUE_NAMES = {
    "GetDatabase": ["Name"],
    "CreateDatabase": ["DatabaseInput"],
    "GetTables": ["DatabaseName"],
    "GetTable": ["DatabaseName", "Name"],
    "DeleteTable": ["DatabaseName", "Name"],
    "CreateTable": ["DatabaseName", "TableInput"],
    "UpdateTable": ["DatabaseName", "TableInput"],
}


def on_object(action: str, bucket: str, key: str) -> Permission:
    return Permission(action, f"arn:aws:s3:::{bucket}/{key}")


def to_list(bucket: str, prefix: str) -> Permission:
    return Permission("s3:ListBucket", f"arn:aws:s3:::{bucket}", prefix)


def bucket_and_key(path: str) -> tuple[str, str]:
    bucket, _, key = path.removeprefix("/").partition("/")
    return bucket, key


def for_s3(request: Request) -> list[Permission]:
    """For a path-style request. A bulk delete is not among these, as each of its keys is judged alone."""
    bucket, key = bucket_and_key(request.path)
    call = " ".join([request.method, *sorted(request.args.keys() - _NARROWING)])
    action = (_ON_AN_OBJECT if key else _ON_A_BUCKET).get(call)
    source = request.headers.get("x-amz-copy-source", "")
    if not action or not bucket or "?versionId=" in source:
        raise UnknownCall(f"{request.method} {request.full_path}")
    if not key:
        # IAM does not get the prefix of a listing of uploads.
        prefix = None if "uploads" in request.args else request.args.get("prefix")
        return [Permission(action, f"arn:aws:s3:::{bucket}", prefix)]

    actions = [action, *(more for header, more in _BY_HEADER.items() if request.headers.get(header))]
    needed = [on_object(each, bucket, key) for each in actions]
    if source:
        needed.append(on_object("s3:GetObject", *bucket_and_key(unquote(source))))
    return needed


def for_glue(request: Request, region: str, account: str) -> list[Permission]:
    """Glue asks for the action on the catalog, the database and the table. `account` is the caller's."""
    call = request.headers["X-Amz-Target"].removeprefix("AWSGlue.")
    if call not in _GLUE_NAMES:
        raise UnknownCall(f"glue:{call}")
    body = json.loads(request.get_data())
    database, *table = (body[field]["Name"] if field.endswith("Input") else body[field] for field in _GLUE_NAMES[call])
    names = ["catalog", f"database/{database}", *(f"table/{database}/{each}" for each in table)]
    catalog = body.get("CatalogId") or account
    return [Permission(f"glue:{call}", f"arn:aws:glue:{region}:{catalog}:{name}") for name in names]
