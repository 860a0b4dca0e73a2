"""The AWS calls behind each of Upjet's kinds, for the stand-in in upjet_controllers.py."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cache
from typing import Any

from botocore.exceptions import ClientError

from harness.aws import ACCOUNT, Controls
from harness.cloudformation import CloudFormation
from harness.manifests import EXTERNAL_NAME, Object, annotation


class External(ABC):
    """The thing in AWS that one managed resource stands for."""

    service: str
    # Whether the external name is a name that the resource chooses. Otherwise it is an ID that a create returns.
    is_named = False
    has_tags = False
    # The fields of `forProvider` that an update can change. A change to any other would need a replacement.
    updatable: tuple[str, ...] = ()

    def __init__(self, client: Any, resource: Object) -> None:
        self.aws = client
        self.resource = resource
        self.name = annotation(resource, EXTERNAL_NAME)
        self.given: Object = resource["spec"]["forProvider"]

    def observe(self) -> Object | None:
        """Its `status.atProvider`, if it exists."""
        try:
            found = self._read() if self.name else None
        except ClientError as error:
            if any(word in error.response["Error"]["Code"] for word in ("NoSuch", "NotFound", "404")):
                return None
            raise
        return found and {"id": self.name} | found

    def differences(self, found: Object) -> list[str]:
        """The fields of the spec that AWS reports otherwise."""

        def differs(field: str) -> bool:
            if field in ("policy", "assumeRolePolicy", "templateBody"):
                return bool(json.loads(self.given[field]) != json.loads(found[field]))
            return bool(self.given[field] != found[field])

        return [field for field in self.given if field in found and differs(field)]

    @abstractmethod
    def _read(self) -> Object | None: ...

    @abstractmethod
    def create(self) -> str:
        """Returns the external name."""

    def update(self, field: str, found: Object) -> None:
        raise NotImplementedError(f"the stand-in cannot update a {self.resource['kind']}'s {field}")

    @abstractmethod
    def delete(self) -> None: ...

    @property
    def _tag_list(self) -> list[Object]:
        return [{"Key": key, "Value": value} for key, value in self.given["tags"].items()]


class IamEntity(External):
    service, is_named, has_tags = "iam", True, True

    def _common(self, entity: Object) -> Object:
        return {"arn": entity["Arn"], "path": entity["Path"], "tags": _tag_map(entity.get("Tags", []))}

    def _options(self) -> Object:
        optional = _capitalised({k: v for k, v in self.given.items() if k in ("description", "permissionsBoundary")})
        return {"Path": self.given.get("path", "/"), "Tags": self._tag_list, **optional}

    def _retag(self, found: Object, tag: Callable[..., object], untag: Callable[..., object], **which: str) -> None:
        if dropped := sorted(found["tags"].keys() - self.given["tags"].keys()):
            untag(**which, TagKeys=dropped)
        tag(**which, Tags=self._tag_list)


class Role(IamEntity):
    updatable = ("assumeRolePolicy", "permissionsBoundary", "tags")

    def _read(self) -> Object:
        role = self.aws.get_role(RoleName=self.name)["Role"]
        return self._common(role) | {
            "assumeRolePolicy": json.dumps(role["AssumeRolePolicyDocument"]),
            "permissionsBoundary": role.get("PermissionsBoundary", {}).get("PermissionsBoundaryArn", ""),
        }

    def create(self) -> str:
        trust = self.given["assumeRolePolicy"]
        self.aws.create_role(RoleName=self.name, AssumeRolePolicyDocument=trust, **self._options())
        return self.name

    def update(self, field: str, found: Object) -> None:
        if field == "assumeRolePolicy":
            self.aws.update_assume_role_policy(RoleName=self.name, PolicyDocument=self.given[field])
        elif field == "permissionsBoundary":
            self.aws.put_role_permissions_boundary(RoleName=self.name, PermissionsBoundary=self.given[field])
        else:
            self._retag(found, self.aws.tag_role, self.aws.untag_role, RoleName=self.name)

    def delete(self) -> None:
        self.aws.delete_role(RoleName=self.name)


class Policy(IamEntity):
    updatable = ("policy", "tags")

    @property
    def _arn(self) -> str:
        return f"arn:aws:iam::{ACCOUNT}:policy{self.given.get('path', '/')}{self.name}"

    def _read(self) -> Object:
        policy = self.aws.get_policy(PolicyArn=self._arn)["Policy"]
        version = self.aws.get_policy_version(PolicyArn=self._arn, VersionId=policy["DefaultVersionId"])
        return self._common(policy) | {"policy": json.dumps(version["PolicyVersion"]["Document"])}

    def create(self) -> str:
        self.aws.create_policy(PolicyName=self.name, PolicyDocument=self.given["policy"], **self._options())
        return self.name

    def update(self, field: str, found: Object) -> None:
        if field == "tags":
            self._retag(found, self.aws.tag_policy, self.aws.untag_policy, PolicyArn=self._arn)
        else:
            self._delete_old_versions()
            self.aws.create_policy_version(PolicyArn=self._arn, PolicyDocument=self.given[field], SetAsDefault=True)

    def delete(self) -> None:
        self._delete_old_versions()
        # IAM refuses this while the policy is attached, and moto does not.
        if self.aws.list_entities_for_policy(PolicyArn=self._arn)["PolicyRoles"]:
            raise ClientError({"Error": {"Code": "DeleteConflict", "Message": "It is attached."}}, "DeletePolicy")
        self.aws.delete_policy(PolicyArn=self._arn)

    def _delete_old_versions(self) -> None:
        for each in self.aws.list_policy_versions(PolicyArn=self._arn)["Versions"]:
            if not each["IsDefaultVersion"]:
                self.aws.delete_policy_version(PolicyArn=self._arn, VersionId=each["VersionId"])


class RolePolicyAttachment(External):
    service = "iam"

    def _read(self) -> Object | None:
        role, _, arn = self.name.partition("/")
        attached = self.aws.list_attached_role_policies(RoleName=role)["AttachedPolicies"]
        return {"role": role, "policyArn": arn} if arn in [each["PolicyArn"] for each in attached] else None

    def create(self) -> str:
        self.aws.attach_role_policy(RoleName=self.given["role"], PolicyArn=self.given["policyArn"])
        return f"{self.given['role']}/{self.given['policyArn']}"

    def delete(self) -> None:
        role, _, arn = self.name.partition("/")
        self.aws.detach_role_policy(RoleName=role, PolicyArn=arn)


class InstanceProfile(IamEntity):
    updatable = ("tags",)

    def _read(self) -> Object:
        profile = self.aws.get_instance_profile(InstanceProfileName=self.name)["InstanceProfile"]
        return self._common(profile) | {"role": "".join(each["RoleName"] for each in profile["Roles"])}

    def create(self) -> str:
        self.aws.create_instance_profile(InstanceProfileName=self.name, **self._options())
        self.aws.add_role_to_instance_profile(InstanceProfileName=self.name, RoleName=self.given["role"])
        return self.name

    def update(self, field: str, found: Object) -> None:
        tag, untag = self.aws.tag_instance_profile, self.aws.untag_instance_profile
        self._retag(found, tag, untag, InstanceProfileName=self.name)

    def delete(self) -> None:
        if role := self._read()["role"]:
            self.aws.remove_role_from_instance_profile(InstanceProfileName=self.name, RoleName=role)
        self.aws.delete_instance_profile(InstanceProfileName=self.name)


class Bucket(External):
    service, is_named, has_tags = "s3", True, True
    updatable = ("tags",)

    def _read(self) -> Object:
        self.aws.head_bucket(Bucket=self.name)
        try:
            tags = self.aws.get_bucket_tagging(Bucket=self.name)["TagSet"]
        except ClientError as error:
            if error.response["Error"]["Code"] != "NoSuchTagSet":
                raise
            tags = []
        return {"arn": f"arn:aws:s3:::{self.name}", "region": self.given["region"], "tags": _tag_map(tags)}

    def create(self) -> str:
        self.aws.create_bucket(Bucket=self.name, CreateBucketConfiguration={"LocationConstraint": self.given["region"]})
        self.update("tags", {})
        return self.name

    def update(self, field: str, found: Object) -> None:
        self.aws.put_bucket_tagging(Bucket=self.name, Tagging={"TagSet": self._tag_list})

    def delete(self) -> None:
        self.aws.delete_bucket(Bucket=self.name)


class BucketSetting(External):
    """One of a bucket's settings. S3's fields are the spec's with capitals, and botocore refuses any other."""

    service = "s3"
    # The end of the names of its three calls, and the parameter that holds it.
    calls: str
    parameter: str

    def _read(self) -> Object:
        getattr(self.aws, f"get_{self.calls}")(Bucket=self.name)
        return {"bucket": self.name, "region": self.given["region"]}

    def create(self) -> str:
        setting = _capitalised({key: value for key, value in self.given.items() if key not in ("bucket", "region")})
        if rule := setting.pop("Rule", None):
            setting["Rules"] = [self._rule(each) for each in (rule if isinstance(rule, list) else [rule])]
        getattr(self.aws, f"put_{self.calls}")(Bucket=self.given["bucket"], **{self.parameter: setting})
        return str(self.given["bucket"])

    def delete(self) -> None:
        getattr(self.aws, f"delete_{self.calls}")(Bucket=self.name)

    def _rule(self, rule: Object) -> Object:
        return rule


class BucketPublicAccessBlock(BucketSetting):
    calls, parameter = "public_access_block", "PublicAccessBlockConfiguration"


class BucketOwnershipControls(BucketSetting):
    calls, parameter = "bucket_ownership_controls", "OwnershipControls"


class BucketServerSideEncryptionConfiguration(BucketSetting):
    calls, parameter = "bucket_encryption", "ServerSideEncryptionConfiguration"

    def _rule(self, rule: Object) -> Object:
        default = rule["ApplyServerSideEncryptionByDefault"]
        default["SSEAlgorithm"] = default.pop("SseAlgorithm")
        if blocked := rule.get("BlockedEncryptionTypes"):
            rule["BlockedEncryptionTypes"] = {"EncryptionType": blocked}
        return rule


class VirtualCluster(External):
    service, has_tags = "emr-containers", True

    def _read(self) -> Object | None:
        cluster = self.aws.describe_virtual_cluster(id=self.name)["virtualCluster"]
        found = {field: cluster[field] for field in ("arn", "name", "containerProvider")}
        return None if cluster["state"] == "TERMINATED" else found | {"region": self.given["region"]}

    def create(self) -> str:
        request = {field: self.given[field] for field in ("name", "containerProvider", "tags")}
        return str(self.aws.create_virtual_cluster(**request)["id"])

    def delete(self) -> None:
        self.aws.delete_virtual_cluster(id=self.name)


class Stack(External):
    """It exists only in this process, since moto lacks parts of our templates. Every create succeeds."""

    service, has_tags = "cloudformation", True
    updatable = ("templateBody", "tags")

    @property
    def _stacks(self) -> CloudFormation:
        caller = self.resource["spec"]["providerConfigRef"]["name"]
        return _cloudformation(self.aws.meta.endpoint_url, caller, self.given["region"])

    def _read(self) -> Object | None:
        stack = self._stacks.find(self.resource)
        return stack.at_provider if stack else None

    def create(self) -> str:
        stack = self._stacks.create(self.resource)
        self._stacks.complete(self.resource)
        return stack.external_name

    def update(self, field: str, found: Object) -> None:
        self._stacks.update(self.resource)

    def delete(self) -> None:
        self._stacks.delete(self.resource)


@cache
def _cloudformation(url: str, caller: str, region: str) -> CloudFormation:
    return CloudFormation(Controls(url, caller, region))


BY_KIND: dict[str, type[External]] = {
    each.__name__: each
    for each in (
        *(Role, Policy, RolePolicyAttachment, InstanceProfile, VirtualCluster, Stack),
        *(Bucket, BucketPublicAccessBlock, BucketOwnershipControls, BucketServerSideEncryptionConfiguration),
    )
}


def _tag_map(tags: list[Object]) -> dict[str, str]:
    return {each["Key"]: each["Value"] for each in tags}


def _capitalised(value: Any) -> Any:
    if isinstance(value, dict):
        return {key[0].upper() + key[1:]: _capitalised(inner) for key, inner in value.items()}
    return [_capitalised(each) for each in value] if isinstance(value, list) else value
