"""A scenario's namespace as the home of SparkJobs and SparkRoles, under settings that no other test shares."""

from datetime import timedelta
from typing import Any

from harness.aws import ACCOUNT
from harness.claim import Claim
from harness.clock import now, stamp
from harness.crank import composition_of
from harness.manifests import JOBS_ON_EMR, Object, dig, manifest, merged
from harness.scenario import ISSUER, REGION, RELEASE, Scenario
from harness.waiting import wait_for

GROUP = "emr.crossplane.io/v1alpha1"
REQUEST = "emr.crossplane.io/run-requested-at"
ENTRY_POINT = "s3://sales-code/jobs/report.py"
EXISTING_ROLE = f"arn:aws:iam::{ACCOUNT}:role/existing"
EKS_CLUSTER = "data-platform"


class Team:
    def __init__(self, scenario: Scenario, function: str = "function-emr") -> None:
        self._scenario = scenario
        self._function = function
        self._kinds: set[str] = set()
        self.virtual_cluster = scenario.aws.create_virtual_cluster()
        self.allow("s3://sales-*")

    def allow(self, *folders: str) -> None:
        """Replaces the settings by ones that let the namespace read and write those folders."""
        self._scenario.replace_settings(self.settings(*folders))

    def settings(self, *folders: str) -> Object:
        name = self._scenario.name
        defaults = {
            "awsAccountID": ACCOUNT,
            "eksOIDC": ISSUER,
            "providerConfigName": name,
            "region": REGION,
            "release": RELEASE,
            "rolePrefix": "test",
            "logs": {"s3": "s3://acme-logs/$(namespace)/"},
        }
        entry = {
            "namespaces": [name],
            "mode": "ReadWrite",
            "s3": list(folders),
            "eksClusterNames": [EKS_CLUSTER],
            "executionRoleArns": [EXISTING_ROLE],
            "virtualClusterIds": [self.virtual_cluster],
        }
        return JOBS_ON_EMR | {"defaults": defaults, "guardrails": {"allow": [entry]}}

    def onboard(self) -> str:
        """Makes the namespace's own virtual cluster, which a claim need not name. Returns its ID."""
        claim = self.submit(manifest(GROUP, "EMRVirtualCluster", "emr", spec={"eksClusterName": EKS_CLUSTER}))
        return str(claim.wait_until_ready()["virtualClusterId"])

    def job(self, name: str = "report", **spec: Any) -> Claim:
        """Submits a SparkJob to `virtual_cluster`, which no claim made, so the namespace need not be onboarded."""
        plain = {"entryPoint": ENTRY_POINT, "virtualClusterId": self.virtual_cluster}
        return self.submit(manifest(GROUP, "SparkJob", name, spec=merged(plain, spec)))

    def submit(self, written: Object) -> Claim:
        """Moves a claim to the namespace, and to a copy of its packaged Composition that reads the team's settings."""
        scenario, kind = self._scenario, written["kind"]
        name = f"{scenario.name}-{kind.lower()}"
        if kind not in self._kinds:
            composition = merged(composition_of({"kind": f"X{kind}"}), {"metadata": {"name": name}})
            (step,) = composition["spec"]["pipeline"]
            step["functionRef"]["name"], step["input"]["settingsFrom"] = self._function, scenario.name
            scenario.stack.install_composition(composition)
            self._kinds.add(kind)
        place = {"metadata": {"namespace": scenario.name}, "spec": {"compositionRef": {"name": name}}}
        return scenario.submit_claim(merged(written, place))

    def request(self, job: Claim, time: str) -> str:
        """Asks for a run at that time. Returns the cause that the run will have."""
        self._scenario.kube.patch(job.applied, {"metadata": {"annotations": {REQUEST: time}}})
        return f"Request/{time}"


def from_now(seconds: int = 0) -> str:
    return stamp(now() + timedelta(seconds=seconds))


def wait_for_run(job: Claim, cause: str, phase: str) -> Object:
    """Waits until a SparkJob has that phase, and its latest run that cause. Returns the run."""

    def reached() -> Object | None:
        status = job.status
        return status["job"] if (status.get("phase"), dig(status, "job", "cause")) == (phase, cause) else None

    return wait_for(f"the run of {cause} to have the phase {phase}", reached)
