"""The IAM documents that the binary emits for a claim, and an evaluator's verdicts on them."""

import json
import subprocess
from dataclasses import dataclass, field
from threading import Lock

from harness.aws import Aws
from harness.manifests import EXTERNAL_NAME, Object, annotation
from harness.paths import BIN
from harness.plans import Plan
from harness.waiting import TIMEOUT_SECONDS

# The evaluator has condition keys only for the issuers that AWS lists, and no EKS cluster's is one.
LISTED_ISSUER, OTHER_LISTED_ISSUER = "accounts.google.com", "cognito-identity.amazonaws.com"
_SIMULATOR = [BIN.parent / "iam-simulate/bin/node", BIN.parent / "iam-simulate/app/simulate.ts"]


@dataclass(frozen=True)
class Role:
    """A claim's role, once all of its resources exist."""

    arn: str
    bucket: str | None
    trust: Object
    policies: list[Object]
    # The ARNs of the attached policies that the claim did not make. They are not evaluated.
    others: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, claim: Object, data: Object) -> "Role":
        """A job's role, on provider-aws."""
        return cls.of_job(Plan.of(claim, data))

    @classmethod
    def in_aws(cls, aws: Aws, arn: str) -> "Role":
        """With the current version of each policy that IAM has attached to it."""
        return cls(arn, None, {}, list(aws.policies_of(arn).values()))

    @classmethod
    def of_job(cls, plan: Plan) -> "Role":
        (role,) = plan.parameters("Role").values()
        attached = {each["policyArn"].rpartition("/")[2] for each in plan.parameters("RolePolicyAttachment").values()}
        return cls(
            plan.status["roleArn"],
            plan.status.get("bucketName"),
            json.loads(role["assumeRolePolicyDocument"]),
            [json.loads(each["document"]) for each in plan.parameters("Policy").values() if each["name"] in attached],
        )

    @classmethod
    def of_cluster(cls, plan: Plan, key: str) -> "Role":
        """One of a cluster's two roles, on Upjet."""

        def aws_name(of: str) -> str:
            return annotation(plan.resources[of], EXTERNAL_NAME) or plan.resources[of]["metadata"]["name"]

        role, name = plan.parameters("Role")[key], aws_name(key)
        own = plan.status["policyArns"]
        attached = [
            each["policyArn"] for each in plan.parameters("RolePolicyAttachment").values() if each["role"] == name
        ]
        documents = {aws_name(of): json.loads(each["policy"]) for of, each in plan.parameters("Policy").items()}
        return cls(
            f"{own[0].partition(':policy/')[0]}:role{role.get('path', '/')}{name}",
            None,
            json.loads(role["assumeRolePolicy"]),
            [documents[arn.rpartition("/")[2]] for arn in attached if arn in own],
            [arn for arn in attached if arn not in own],
        )

    @property
    def name(self) -> str:
        return self.arn.rpartition("/")[2]

    @property
    def account(self) -> str:
        return self.arn.split(":")[4]

    def calls(self, action: str, resource: str, context: Object) -> Object:
        """A request of the role's. The resource is in its own account, and leaves the decision to IAM."""
        policies = [{"name": f"policy-{number}", "policy": each} for number, each in enumerate(self.policies)]
        simulation = self._simulation(self.arn, action, resource, context) | {"identityPolicies": policies}
        if action.startswith("kms:"):
            # Unlike a bucket, a key does that only if its policy says so, as the default one does.
            root = {"AWS": f"arn:aws:iam::{self.account}:root"}
            statement = {"Effect": "Allow", "Principal": root, "Action": "kms:*", "Resource": "*"}
            simulation["resourcePolicy"] = {"Version": "2012-10-17", "Statement": [statement]}
        return simulation

    def is_assumed_by(self, principal: str, context: Object, action: str = "sts:AssumeRoleWithWebIdentity") -> Object:
        return self._simulation(principal, action, self.arn, context) | {"resourcePolicy": self.trust}

    def _simulation(self, principal: str, action: str, resource: str, context: Object) -> Object:
        request = {
            "principal": principal,
            "action": action,
            "resource": {"resource": resource, "accountId": self.account},
            "contextVariables": context,
        }
        return {"request": request, "identityPolicies": [], "serviceControlPolicies": [], "resourceControlPolicies": []}


def service_account(part: str, account: str, role_name: str) -> str:
    """The one that EMR makes for a job's `client`, `driver` or `executor`. It ends in the role's name, in base 36."""
    number, digits = int.from_bytes(role_name.encode(), "big"), ""
    while number:
        number, digit = divmod(number, 36)
        digits = "0123456789abcdefghijklmnopqrstuvwxyz"[digit] + digits
    return f"emr-containers-sa-spark-{part}-{account}-{digits}"


def verdicts(simulations: list[Object]) -> list[str]:
    """`Allowed`, `ImplicitlyDenied`, or why the evaluator could not say."""
    line = json.dumps(simulations)
    done = subprocess.run(
        _SIMULATOR, input=line, stdout=subprocess.PIPE, text=True, timeout=TIMEOUT_SECONDS, check=True
    )
    found: list[str] = json.loads(done.stdout)
    return found


class Evaluator:
    """Gives the same verdicts from a process that stays, for callers who ask again and again."""

    def __init__(self) -> None:
        self._process = subprocess.Popen(_SIMULATOR, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self._lock = Lock()

    def verdict(self, simulation: Object) -> str:
        (found,) = self.verdicts([simulation])
        return found

    def verdicts(self, simulations: list[Object]) -> list[str]:
        assert self._process.stdin and self._process.stdout
        with self._lock:
            print(json.dumps(simulations), file=self._process.stdin, flush=True)
            found: list[str] = json.loads(self._process.stdout.readline())
        return found

    def close(self) -> None:
        self._process.communicate(timeout=TIMEOUT_SECONDS)
