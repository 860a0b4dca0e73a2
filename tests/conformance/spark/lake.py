"""What S3 holds, as a test puts it there and finds it. These calls do not pass the proxy."""

from harness.aws import client
from harness.scenario import REGION


class Lake:
    def __init__(self, url: str) -> None:
        self.url = url
        self._s3 = client("s3", url, REGION)

    def create_bucket(self, name: str) -> None:
        """Does nothing if it exists."""
        if name not in [each["Name"] for each in self._s3.list_buckets()["Buckets"]]:
            self._s3.create_bucket(Bucket=name, CreateBucketConfiguration={"LocationConstraint": REGION})

    def put(self, uri: str, body: bytes = b"") -> None:
        """A URI that ends in a slash makes a folder's marker."""
        bucket, key = _split(uri)
        self.create_bucket(bucket)
        self._s3.put_object(Bucket=bucket, Key=key, Body=body)

    def begin_upload(self, uri: str) -> None:
        bucket, key = _split(uri)
        self._s3.create_multipart_upload(Bucket=bucket, Key=key)

    def files(self, folder: str) -> dict[str, bytes]:
        """Each object below `folder` but markers, by the rest of its key."""
        bucket, prefix = _split(folder.removesuffix("/") + "/")
        keys = [each["Key"] for each in self._s3.list_objects_v2(Bucket=bucket, Prefix=prefix).get("Contents", [])]
        return {
            key.removeprefix(prefix): self._s3.get_object(Bucket=bucket, Key=key)["Body"].read()
            for key in keys
            if not key.endswith("/")
        }


def _split(uri: str) -> tuple[str, str]:
    bucket, _, key = uri.partition("://")[2].partition("/")
    return bucket, key
