"""One scenario's view of the AWS stand-in."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from threading import Lock
from typing import Any
from uuid import uuid4

import requests

from harness.emr import Fault, Job
from harness.logs import Log
from harness.waiting import TIMEOUT_SECONDS, wait_for

# moto's own.
ACCOUNT = "123456789012"
# boto3's clients are safe to share between threads, but the session that makes them is not.
_DEFAULT_SESSION = Lock()
# provider-aws makes one of these calls whenever it observes a bucket, without reading the setting first: the
# put if the spec has `objectOwnership`, and otherwise the delete. docs/reference/providers.md tells users of it, and
# live/test_polls.py shows that it is the only write at rest and that it changes nothing.
WRITES_AT_EVERY_POLL = {"PutBucketOwnershipControls", "DeleteBucketOwnershipControls"}


@dataclass
class Call:
    """`status` and `answer` tell what the call did, even if a fault kept that from the caller."""

    service: str
    action: str
    path: str
    parameters: dict[str, Any]
    status: int = 0
    answer: str = field(default="", repr=False)
    account: str = ACCOUNT
    # The ARN of the role that the caller had assumed.
    role: str = ""
    # The kind of the fault that struck it.
    fault: str = ""
    # When it took effect, in seconds since the epoch.
    time: float = field(default=0, repr=False)
    region: str = field(default="", repr=False)
    # The request's User-Agent, which tells the providers apart.
    agent: str = field(default="", repr=False)

    @property
    def is_write(self) -> bool:
        return not self.action.startswith(("Get", "Head", "List", "Describe", "AssumeRole"))

    @property
    def is_refused(self) -> bool:
        return self.status >= 400

    @property
    def tags(self) -> dict[str, str]:
        if self.service != "iam":
            return dict(self.parameters.get("tags", {}))
        return {
            key: self.parameters[name.removesuffix("Key") + "Value"]
            for name, key in self.parameters.items()
            if name.startswith("Tags.member.") and name.endswith(".Key")
        }


@dataclass
class Rules:
    """How AWS treats one caller, starting with what an organisation's service control policies might demand."""

    denied_actions: list[str] = field(default_factory=list)
    boundary: str | None = None
    required_tags: list[str] = field(default_factory=list)
    # As when EKS does not know EMR's service-linked role.
    emr_is_locked_out: bool = False
    # As when the cluster has no room for a driver. Jobs otherwise run at once.
    jobs_stay_submitted: bool = False
    # A cancelled job is CANCEL_PENDING until `Aws.finish_cancelling`. It is otherwise CANCELLED at once.
    cancels_stay_pending: bool = False
    # EMR remembers no client token, so a repeated start is a second job.
    tokens_expire: bool = False
    # Calls to EMR are throttled by AWS's token buckets. Each caller has its own.
    quotas: bool = False
    # A start is refused while its virtual cluster has this many jobs that wait to run.
    queue_size: int | None = None
    # Of ListJobRuns. AWS does not document its own.
    page_size: int = 50
    # How old a job must be for ListJobRuns to show it.
    listing_lag_seconds: float = 0
    account: str = ACCOUNT

    def objection(self, call: Call) -> str | None:
        if call.action in self.denied_actions:
            return "an explicit deny in a service control policy"
        if self.boundary and call.action == "DeleteRolePermissionsBoundary":
            return "the permissions boundary must stay"
        if self.boundary and call.action in ("CreateRole", "PutRolePermissionsBoundary"):
            if call.parameters.get("PermissionsBoundary") != self.boundary:
                return f"the permissions boundary must be {self.boundary}"
        if call.action in ("CreateRole", "CreatePolicy", "StartJobRun"):
            if missing := [key for key in self.required_tags if key not in call.tags]:
                return f"the request lacks the tag {missing[0]}"
        return None


def client(service: str, url: str, region: str, caller: str = "observer", agent: str | None = None) -> Any:
    """A boto3 client of the server at `url`. `agent` replaces its User-Agent."""
    import boto3  # Slow to import, and most of pytest's workers start with tests that do not need it.
    from botocore.config import Config

    keys = {"aws_access_key_id": caller, "aws_secret_access_key": "dummy"}
    with _DEFAULT_SESSION:
        return boto3.client(service, endpoint_url=url, region_name=region, config=Config(user_agent=agent), **keys)


def call_log(file: Path) -> Log[Call]:
    return Log(file, lambda lines: (Call(**json.loads(line)) for line in lines.splitlines()))


class Controls:
    """`caller` is the access key ID of the scenario's provider config."""

    def __init__(self, url: str, caller: str, region: str) -> None:
        self.url = url
        self.caller = caller
        self.region = region
        self._clients: dict[tuple[str, str], Any] = {}

    def client(self, service: str) -> Any:
        """A boto3 client. Its calls are not among the caller's."""
        if (key := (service, self.region)) not in self._clients:
            self._clients[key] = client(service, self.url, self.region)
        return self._clients[key]

    def order(self, what: str, **order: Any) -> Any:
        """Steers the stand-in. `StandIn._control` has the orders."""
        order |= {"caller": self.caller, "region": self.region}
        response = requests.post(f"{self.url}/_test/{what}", json=order, timeout=TIMEOUT_SECONDS)
        response.raise_for_status()
        return response.json()


class Aws(Controls):
    def __init__(self, url: str, logs: Path, caller: str, region: str) -> None:
        super().__init__(url, caller, region)
        self._file = logs / f"{caller}.jsonl"
        self._log = call_log(self._file)

    def calls(self, action: str | None = None) -> list[Call]:
        """The provider's calls so far, oldest first."""
        calls = self._log.entries() if self._file.exists() else []
        return [call for call in calls if action in (None, call.action)]

    def writes(self) -> list[Call]:
        """Leaves out WRITES_AT_EVERY_POLL, unless AWS refused them."""
        writes = (call for call in self.calls() if call.is_write)
        return [call for call in writes if call.is_refused or call.action not in WRITES_AT_EVERY_POLL]

    def refused_writes(self) -> list[Call]:
        return [call for call in self.writes() if call.is_refused]

    def started_jobs(self) -> list[str]:
        """The ID of each job that was started, oldest first. A repeated client token starts none."""
        accepted = (call for call in self.calls("StartJobRun") if not call.is_refused)
        return list(dict.fromkeys(json.loads(call.answer)["id"] for call in accepted))

    def jobs(self) -> list[Job]:
        """Those jobs as EMR has them now, forgotten ones too."""
        return [Job(**job) for job in self.order("jobs")]

    def note_migrated_claims(self) -> None:
        """Tells call_judge.py that some resources have crossplane-on-eks's names."""
        self._file.with_suffix(".migrated").touch()

    def note_upgrade(self) -> None:
        """Tells call_judge.py that the calls so far were for an earlier release, whose settings meant otherwise."""
        self._file.with_suffix(".upgrade").write_text(str(len(self.calls())))

    def note_foreign(self, name: str) -> None:
        """Tells call_judge.py that a role, policy or bucket is another function's, which `iam` does not cover."""
        with self._file.with_suffix(".foreign").open("a") as names:
            print(name, file=names)

    def enforce(self, rules: Rules) -> None:
        self.order("rules", rules=asdict(rules))

    def inject(self, *faults: Fault) -> None:
        """Faults that fit the same call strike in this order."""
        self.order("faults", faults=[asdict(fault) for fault in faults])

    def strikes(self) -> dict[str, int]:
        """How many calls each fault has struck, by its ID. One that has struck none is left out."""
        return dict(self.order("strikes"))

    def wait_until_struck(self, fault: Fault) -> None:
        """A fault that holds its call is then holding it."""
        wait_for(f"a call of {fault.action} for the fault `{fault.kind}`", lambda: fault.id in self.strikes())

    def release(self, fault: Fault) -> None:
        """Lets the calls that it holds go on. It strikes no more."""
        self.order("release", id=fault.id)

    def update(self, job: str, **fields: Any) -> None:
        """Sets fields of `Job`."""
        self.order("job", id=job, fields=fields)

    def begin(self, job: str) -> None:
        self.update(job, state="RUNNING")

    def complete(self, job: str) -> None:
        self.update(job, state="COMPLETED")

    def finish_cancelling(self, job: str) -> None:
        self.update(job, state="CANCELLED")

    def fail(self, job: str, reason: str, details: str) -> None:
        self.update(job, state="FAILED", failure_reason=reason, state_details=details)

    def forget(self, job: str) -> None:
        """From now on DescribeJobRun answers ResourceNotFoundException, no listing has it, and its token is free."""
        self.update(job, is_forgotten=True)

    def policies_of(self, role_arn: str) -> dict[str, Any]:
        """The current document of each policy that IAM has attached to a role, by the policy's ARN."""
        iam, documents = self.client("iam"), {}
        for each in iam.list_attached_role_policies(RoleName=role_arn.rpartition("/")[2])["AttachedPolicies"]:
            versions = iam.list_policy_versions(PolicyArn=each["PolicyArn"])["Versions"]
            (documents[each["PolicyArn"]],) = [it["Document"] for it in versions if it["IsDefaultVersion"]]
        return documents

    def rights_of(self, role_arn: str) -> set[tuple[str, str]]:
        """Each action and resource that those policies pair, whatever the conditions."""

        def listed(value: str | list[str]) -> list[str]:
            return [value] if isinstance(value, str) else value

        return {
            (action, resource)
            for document in self.policies_of(role_arn).values()
            for statement in document["Statement"]
            if statement["Effect"] == "Allow"
            for action in listed(statement["Action"])
            for resource in listed(statement["Resource"])
        }

    def job_states(self) -> dict[str, str]:
        """What EMR says of each job that was started, by its ID."""
        return {job.id: job.state for job in self.jobs() if not job.is_forgotten}

    def create_policy(self, name: str, action: str) -> str:
        """One that exists outside any claim. Returns its ARN."""
        document = {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": action, "Resource": "*"}]}
        created = self.client("iam").create_policy(PolicyName=name, PolicyDocument=json.dumps(document))
        return str(created["Policy"]["Arn"])

    def create_virtual_cluster(self, namespace: str | None = None, cluster_id: str | None = None) -> str:
        """One that exists outside any claim, in the caller's account. Returns its ID."""
        # moto refuses a claim's virtual cluster in a namespace that has one.
        return str(self.order("virtual-cluster", namespace=namespace or uuid4().hex, id=cluster_id))
