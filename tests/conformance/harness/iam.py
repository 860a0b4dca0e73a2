"""The IAM documents that the binary emits for a claim, and an evaluator's verdicts on them."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp

from harness.crank import output_of
from harness.manifests import Object, settings, write
from harness.paths import BIN, FUNCTION_EMR, WORK
from harness.waiting import TIMEOUT_SECONDS

_SIMULATOR = BIN.parent / "iam-simulate"


@dataclass(frozen=True)
class Role:
    """A claim's role, once all of its resources exist."""

    arn: str
    bucket: str | None
    trust: Object
    policies: list[Object]

    @classmethod
    def of(cls, claim: Object, data: Object) -> "Role":
        folder = Path(mkdtemp(prefix="iam-", dir=WORK))
        claim_file = write(folder / "claim.yaml", [claim])
        settings_file = write(folder / "settings.yaml", [settings("function-emr", data)])
        printed = json.loads(output_of(FUNCTION_EMR, "plan", claim_file, "--settings", settings_file, "-o", "json"))
        (plan,) = printed["plans"]
        changes = [change for wave in plan["waves"] for change in wave["changes"]]
        made = {change["key"]: change["manifest"] for change in changes if "manifest" in change}

        def parameters(kind: str) -> list[Object]:
            return [each["spec"]["forProvider"] for each in made.values() if each["kind"] == kind]

        (role,) = parameters("Role")
        attached = {each["policyArn"].rpartition("/")[2] for each in parameters("RolePolicyAttachment")}
        return cls(
            plan["status"]["roleArn"],
            plan["status"].get("bucketName"),
            json.loads(role["assumeRolePolicyDocument"]),
            [json.loads(each["document"]) for each in parameters("Policy") if each["name"] in attached],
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

    def is_assumed_by(self, provider: str, context: Object) -> Object:
        action = "sts:AssumeRoleWithWebIdentity"
        return self._simulation(provider, action, self.arn, context) | {"resourcePolicy": self.trust}

    def _simulation(self, principal: str, action: str, resource: str, context: Object) -> Object:
        request = {
            "principal": principal,
            "action": action,
            "resource": {"resource": resource, "accountId": self.account},
            "contextVariables": context,
        }
        return {"request": request, "identityPolicies": [], "serviceControlPolicies": [], "resourceControlPolicies": []}


def verdicts(simulations: list[Object]) -> list[str]:
    """`Allowed`, `ImplicitlyDenied`, or why the evaluator could not say."""
    command = [_SIMULATOR / "bin/node", _SIMULATOR / "app/simulate.ts"]
    done = subprocess.run(
        command, input=json.dumps(simulations), stdout=subprocess.PIPE, text=True, timeout=TIMEOUT_SECONDS, check=True
    )
    found: list[str] = json.loads(done.stdout)
    return found
