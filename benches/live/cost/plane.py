"""A control plane with the packaged Compositions and admission policies, and with some teams onboarded."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from harness import provider_emr
from harness.aws import ACCOUNT
from harness.logs import Log
from harness.manifests import JOBS_ON_EMR, Object, is_true, manifest, packaged, read, settings
from harness.paths import REPOSITORY
from harness.scenario import ISSUER, REGION, RELEASE, Scenario
from harness.stack import Stack
from harness.team import EKS_CLUSTER, GROUP
from harness.waiting import TIMEOUT_SECONDS

SETTINGS = JOBS_ON_EMR | {
    "defaults": {
        "awsAccountID": ACCOUNT,
        "eksOIDC": ISSUER,
        "region": REGION,
        "release": RELEASE,
        "rolePrefix": "bench",
        "logs": {"s3": "s3://acme-logs/$(namespace)/"},
    },
    "guardrails": {
        "permissionsBoundaryArn": f"arn:aws:iam::{ACCOUNT}:policy/boundary",
        "allow": [
            {"namespaces": ["*"], "mode": "ReadWrite", "s3": ["s3://acme-lake/$(namespace)/"]},
            {"namespaces": ["*"], "mode": "ReadOnly", "s3": ["s3://acme-code/"], "eksClusterNames": [EKS_CLUSTER]},
        ],
    },
}


class Plane(Stack):
    """Unlike a test's, it keeps no audit log, Crossplane has only `flags`, and the providers poll at their defaults."""

    audit = {"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "rules": [{"level": "None"}]}
    has_fairness = True

    def __init__(self, folder: Path, major: int, flags: tuple[str, ...], has_quotas: bool) -> None:
        super().__init__(folder, major)
        self._flags = flags
        self._quotas = () if has_quotas else provider_emr.NO_QUOTAS
        # The ID of each namespace's virtual cluster.
        self.teams: dict[str, str] = {}
        self._given_up = Log(folder / "provider-aws.log", _given_up)

    def crossplane_flags(self, *asked: str) -> list[str]:
        return [*asked, *self._flags]

    def install(self, xrds: list[Object], compositions: list[Object]) -> None:
        """Starts it. `xrds` and `compositions` take the places of the packaged ones that have their names."""
        self.start(eager=False, with_provider_emr=False)
        kube = self.kube()
        provider_emr.install(kube)
        self.run_provider_emr(*self._quotas)
        self.serve_function("function-emr")
        kube.apply(settings("function-emr", SETTINGS))
        self.install_configuration(_replaced(packaged("xrd"), xrds), _replaced(packaged("composition"), compositions))
        for file in sorted(REPOSITORY.glob("package/install/*.policy.yaml")):
            for policy in read(file):
                kube.apply(policy)
        scenario = Scenario(self, "default")
        scenario.create_provider_config("default")
        self.aws = scenario.aws

    def onboard(self, teams: int) -> None:
        """Gives each team a namespace with a virtual cluster."""
        namespaces = [f"team-{number:02}" for number in range(teams)]
        for namespace in namespaces:
            self.kube().apply(manifest("v1", "Namespace", namespace))
        claims = [claim(name, "EMRVirtualCluster", "emr", {"eksClusterName": EKS_CLUSTER}) for name in namespaces]
        for each in self.provision(claims):
            self.teams[each["metadata"]["namespace"]] = each["status"]["virtualClusterId"]

    def provision(self, claims: list[Object]) -> list[Object]:
        """Creates the only claims of their kind, and returns them once they are Ready."""
        for each in claims:
            self.kube().create(each)
        return self.wait_for_all(claims[0], "Ready", lambda it: is_true(it, "Ready"))

    def wait_for_all(self, like: Object, what: str, holds: Callable[[Object], object]) -> list[Object]:
        """Waits on every object of the kind of `like`. Its listings are costly, so it is not for a measured time."""
        kube, deadline = self.kube(), time.monotonic() + TIMEOUT_SECONDS
        while not all(map(holds, found := kube.all(like["apiVersion"], like["kind"]))):
            assert time.monotonic() < deadline, f"not every {like['kind']} is {what}"
            time.sleep(1)
        return found

    def given_up(self) -> set[str]:
        """The names of the resources whose creation provider-aws could not record, and which now wait for a person.

        That happens when its cache lags behind an overloaded API server.
        """
        return set(self._given_up.entries())

    @contextmanager
    def frozen(self) -> Iterator[None]:
        """It takes no CPU meanwhile, so that another plane has the machine to itself."""
        with ExitStack() as programs:
            for program in reversed(self.programs().values()):
                programs.enter_context(program.frozen())
            yield


def claim(namespace: str, kind: str, name: str, spec: Object, api_version: str = GROUP) -> Object:
    return manifest(api_version, kind, name, metadata={"namespace": namespace}, spec=spec)


def _given_up(log: str) -> list[str]:
    lines = (line for line in log.splitlines() if "cannot update managed resource annotations" in line)
    return [entry["request"]["name"] for entry in map(json.loads, lines)]


def _replaced(ours: list[Object], others: list[Object]) -> list[Object]:
    return list({each["metadata"]["name"]: each for each in [*ours, *others]}.values())
