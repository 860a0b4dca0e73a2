"""The control plane of the namespaced kinds. It has no provider-aws and no provider-kubernetes.

- Crossplane 2 is real, and its package manager installs install-namespaced.yaml. It has only the rights from its
  Helm chart, its RBAC manager, an installed Upjet and `function-emr rbac --namespaced`. The harness writes the
  chart's and Upjet's roles itself.
- provider-emr is real, and has the role that the RBAC manager makes for it.
- The API server, the garbage collector and the namespace controller are real. Each controller has its own
  ServiceAccount.
- Upjet's CRDs are real only under outside/, and otherwise accept any field. That of ProviderConfigUsage always does.
  Each managed kind starts inactive, so our package must activate it.
- Upjet's controllers are the stand-in in upjet_controllers.py.
- moto holds the roles, policies, instance profiles, buckets and virtual clusters. A Stack exists only in the
  stand-in, which puts its cluster or step in the mock of emr_clusters.py.
"""

import sys
from pathlib import Path

from harness import kubernetes, packages, provider_emr, rbac, upjet_crds
from harness.aws import ACCOUNT
from harness.crank import output_of
from harness.kube import Kube
from harness.kubernetes import USERS
from harness.manifests import JOBS_ON_EMR, Object, is_true, manifest, parse, settings, write
from harness.paths import FUNCTION_EMR
from harness.processes import DEFAULT_PORTS, exclusive
from harness.rbac import RBAC
from harness.scenario import ISSUER, REGION, RELEASE
from harness.stack import Stack
from harness.waiting import wait_for

CROSSPLANE = USERS["crossplane-under-rbac"][0]
TO_CROSSPLANE = {"rbac.crossplane.io/aggregate-to-crossplane": "true"}
WRITE = ["get", "list", "watch", "create", "update", "patch"]
MANAGE = [*WRITE, "delete"]

# The rights that the Helm chart of Crossplane 2.4.3 gives its core, by API group.
CHART = [
    ([""], ["events"], ["create", "update", "patch", "delete"]),
    ([""], ["secrets"], MANAGE),
    ([""], ["serviceaccounts", "services"], ["*"]),
    (["", "coordination.k8s.io"], ["configmaps", "leases"], MANAGE),
    (["admissionregistration.k8s.io"], ["mutatingwebhookconfigurations", "validatingwebhookconfigurations"], MANAGE),
    (["apiextensions.k8s.io"], ["customresourcedefinitions", "customresourcedefinitions/status"], ["*"]),
    (["apps", "extensions"], ["deployments"], MANAGE),
    ([f"{each}.crossplane.io" for each in ("apiextensions", "ops", "pkg", "protection")], ["*"], ["*"]),
]

# It names no place for logs, so each job gets a bucket.
DEFAULTS = {"awsAccountID": ACCOUNT, "eksOIDC": ISSUER, "region": REGION, "release": RELEASE, "rolePrefix": "test"}


class NamespacedPlane(Stack):
    """Crossplane, the providers and Kubernetes' controllers each have only the rights that they have in a cluster."""

    crossplane_user = "crossplane-under-rbac"

    def __init__(self, folder: Path) -> None:
        super().__init__(folder, major=2)

    def start_with(self, crds: list[Object]) -> None:
        """Starts it, and installs install-namespaced.yaml. `crds` are Upjet's."""
        # A cluster's service role has one of AWS's own policies.
        self.start_kubernetes_and_aws(MOTO_IAM_LOAD_MANAGED_POLICIES="true")
        kube = self.kube()
        aggregator = kubernetes.start_controllers(self.folder, names="clusterrole-aggregation")
        self._servers.append(aggregator)
        self._create_crds(self._crossplane_crds)
        _grant_as_the_chart_does(kube)
        self._start_crossplane()
        self._install_packages()
        self.provider = self.run_provider_emr(*provider_emr.EAGER)
        run_upjet(self, crds)
        self._set(JOBS_ON_EMR | {"defaults": DEFAULTS, "guardrails": {"allow": []}})
        # Last, so that the garbage collector knows every kind at once.
        self._servers.append(kubernetes.start_controllers(self.folder, "--use-service-account-credentials"))

    def allow(self, namespace: str, entry: Object) -> None:
        """Replaces that namespace's entry in the settings, which all scenarios share."""
        with exclusive("namespaced-settings"):
            current = self.kube().get(settings("function-emr", {}))
            assert current
            data = current["data"]
            others = [each for each in data["guardrails"]["allow"] if each["namespaces"] != [namespace]]
            self._set(data | {"guardrails": {"allow": [*others, {"namespaces": [namespace], **entry}]}})

    def _set(self, data: Object) -> None:
        grant_what_rbac_prints(self, data)
        self.kube().apply(settings("function-emr", data))

    def _install_packages(self) -> None:
        """Crossplane's RBAC manager runs meanwhile, and no longer, since it takes a port that other tests need."""
        kube, job_runs = self.kube(), f"jobruns.{provider_emr.NAMESPACED_GROUP}"
        # Building them is slow, so it is done before the port is taken.
        packages.pushed(organisation="")
        with exclusive(DEFAULT_PORTS):
            manager = self.run("rbac-manager", [self.crossplane, "rbac", "start"], KUBECONFIG=str(kube.kubeconfig))
            packages.install(self, claims=False, namespaced=True)
            (revision,) = kube.all(packages.PACKAGES, "ProviderRevision")
            providers_own = manifest(RBAC, "ClusterRole", f"crossplane:provider:{revision['metadata']['name']}:system")
            manager.wait_until(
                "the RBAC manager's roles for provider-emr",
                lambda: kube.get(providers_own) and rbac.may(kube, CROSSPLANE, "patch", job_runs),
            )
            manager.kill()
        # The manager binds that role only to a Deployment's account, and there is no Deployment.
        user = USERS["provider-emr"][0]
        rbac.bind(kube, user, providers_own["metadata"]["name"])
        wait_for("provider-emr's rights", lambda: rbac.may(kube, user, "watch", job_runs))
        wait_for("its CRDs", lambda: all(is_true(kube.get(crd), "Established") for crd in provider_emr.crds()))


def grant_what_rbac_prints(stack: Stack, data: Object) -> None:
    """Applies the output of `function-emr rbac --namespaced` for those settings."""
    file = write(stack.folder / "settings.yaml", [settings("function-emr", data)])
    for role in parse(output_of(FUNCTION_EMR, "rbac", "--namespaced", file)):
        stack.kube().apply(role)


def run_upjet(stack: Stack, crds: list[Object]) -> None:
    """Does what installing Upjet would, and starts the stand-in for its controllers.

    Each kind arrives as an inactive definition, so it has a CRD only if our package's policy activates it.
    """
    kube, user = stack.kube(), USERS["upjet"][0]
    for crd in crds:
        name = crd["metadata"]["name"]
        kube.apply(
            manifest("apiextensions.crossplane.io/v1alpha1", "ManagedResourceDefinition", name, spec=crd["spec"])
        )
    every = [*crds, kube.apply(upjet_crds.usages())]

    def rules(verbs: list[str]) -> list[Object]:
        names = (each["metadata"]["name"].split(".", 1) for each in every)
        return [_rule([group], [plural, f"{plural}/status"], verbs) for plural, group in names]

    # The RBAC manager makes these two for a provider.
    kube.apply(manifest(RBAC, "ClusterRole", "upjet-edit", metadata={"labels": TO_CROSSPLANE}, rules=rules(["*"])))
    kube.apply(manifest(RBAC, "ClusterRole", "upjet-system", rules=rules(WRITE)))
    rbac.bind(kube, user, "upjet-system")
    wait_for("Upjet's kinds to be activated", lambda: all(is_true(kube.get(crd), "Established") for crd in every))
    program = [sys.executable, "-m", "harness.upjet_controllers"]
    stack.run("upjet", [*program, stack.kube("upjet").kubeconfig, stack.aws_url])


def _grant_as_the_chart_does(kube: Kube) -> None:
    rules = [_rule(*each) for each in CHART]
    kube.apply(manifest(RBAC, "ClusterRole", "crossplane-chart", metadata={"labels": TO_CROSSPLANE}, rules=rules))
    aggregation = {"clusterRoleSelectors": [{"matchLabels": TO_CROSSPLANE}]}
    kube.apply(manifest(RBAC, "ClusterRole", "crossplane", aggregationRule=aggregation))
    rbac.bind(kube, CROSSPLANE, "crossplane")
    wait_for("the chart's rights", lambda: rbac.may(kube, CROSSPLANE, "list", "secrets"))


def _rule(groups: list[str], resources: list[str], verbs: list[str]) -> Object:
    return {"apiGroups": groups, "resources": resources, "verbs": verbs}
