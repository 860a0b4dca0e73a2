"""One test's share of the live stack: a namespace, an AWS identity and its claims.

To write a scenario, take the fixture `scenario`:

    def test_suspend_cancels(scenario):
        claim = scenario.submit()
        job = claim.wait_until_running()

        claim.edit(jobParams={"suspend": True})
        claim.wait_for_phase("Cancelled")
        claim.settle()

        assert scenario.aws.started_jobs() == [job]

Never sleep. Wait for a condition, and call `claim.settle()` before you assert that something did not happen. It
returns once Crossplane and the provider have each had a turn and changed nothing.

Scenarios run in parallel, on one control plane for each Crossplane. Its settings are `unrestricted`.

- `scenario.use_settings(...)` gives a scenario its own Composition and settings.
- `Team(scenario)` submits SparkJobs and SparkRoles, under `defaults` and an allow-list.
- The fixture `bare_scenario` has a control plane with nothing of ours installed.
- The fixture `tenant` is for the namespaced kinds. Also import such a test in outside/test_namespaced.py.

A scenario runs on Crossplane 1, and under `--full` on 2 as well. `@pytest.mark.crossplane(2, 1)` swaps the two, and
`@pytest.mark.crossplane(2)` names the only one. Its jobs go to provider-emr, and `@on_both_providers()` adds
provider-aws under `--full`.

A failed scenario prints its claim, composite, resources, events and writes to AWS. The logs of every program stay in
the folder that the run's last line names.
"""

from typing import Any

from harness import provider_emr
from harness.aws import Aws
from harness.claim import Claim
from harness.manifests import Object, dig, job_run_composition, manifest, merged, settings
from harness.stack import Stack

REGION = "eu-west-1"
ISSUER = f"oidc.eks.{REGION}.amazonaws.com/id/0F1E2D3C4B5A69788796A5B4C3D2E1F0"
RELEASE = "emr-7.14.0-latest"


class Scenario:
    def __init__(self, stack: Stack, name: str) -> None:
        self.stack = stack
        self.name = name
        self.kube = stack.kube()
        self.aws = Aws(stack.aws_url, stack.folder / "aws", caller=name, region=REGION)
        self.claims: list[Claim] = []
        self._composition: str | None = None

    def submit(self, **spec: Any) -> Claim:
        """Creates a plain job claim, with `spec` merged into it."""
        return self.submit_claim(self.job_claim(**spec))

    def job_claim(self, **spec: Any) -> Object:
        plain: Object = {
            "resourceConfig": {"providerConfigName": self.name, "region": REGION},
            "eksOIDC": ISSUER,
            "jobParams": {
                "release": RELEASE,
                "sparkEntryPoint": "s3://sales-code/jobs/report.py",
                "virtualClusterId": self.aws.create_virtual_cluster(),
            },
        }
        if self._composition:
            plain["compositionRef"] = {"name": self._composition}
        else:
            plain["compositionSelector"] = {"matchLabels": job_run_composition()["metadata"]["labels"]}
        claim = manifest("awsblueprints.io/v1alpha1", "EMRContainer", self.name, spec=merged(plain, spec))
        return merged(claim, {"metadata": {"namespace": self.name}})

    def submit_claim(self, claim: Object) -> Claim:
        """Creates any claim, after its namespace and its provider config, which no other test may use."""
        self.kube.apply(manifest("v1", "Namespace", claim["metadata"]["namespace"]))
        self.create_provider_config(dig(claim, "spec", "resourceConfig", "providerConfigName") or self.name)
        self.stack.kube("data-engineer").create(claim)
        created = Claim(self.stack, self.aws, claim)
        self.claims.append(created)
        return created

    def create_provider_config(self, name: str) -> None:
        """One for provider-aws and one for provider-emr, where each is installed.

        Calls made through either reach the stand-in under this scenario's name.
        """
        profile = f"[default]\naws_access_key_id = {self.name}\naws_secret_access_key = dummy\n"
        place = {"namespace": "crossplane-system"}
        self.kube.apply(manifest("v1", "Secret", name, metadata=place, stringData={"profile": profile}))
        spec = {
            "credentials": {"source": "Secret", "secretRef": {**place, "name": name, "key": "profile"}},
            "endpoint": {"hostnameImmutable": True, "url": {"type": "Static", "static": self.aws.url}},
        }
        crd = manifest("apiextensions.k8s.io/v1", "CustomResourceDefinition", "providerconfigs.aws.crossplane.io")
        if self.kube.get(crd):
            self.kube.apply(manifest("aws.crossplane.io/v1beta1", "ProviderConfig", name, spec=spec))
        if provider_emr.is_installed(self.kube):
            self.kube.apply(provider_emr.provider_config(name, self.aws.url))

    def use_settings(
        self,
        data: Object,
        function: str = "function-emr",
        earlier: Object | None = None,
        source: Object | None = None,
        later: Object | None = None,
    ) -> None:
        """Gives later claims a copy of the packaged Composition, with settings that no other test shares.

        `earlier` and `later` are steps to put around ours, and `source` is a Composition to copy in place of the job's.
        """
        composition = merged(source or job_run_composition(), {"metadata": {"name": self.name, "labels": None}})
        (step,) = composition["spec"]["pipeline"]
        step = merged(step, {"functionRef": {"name": function}, "input": {"settingsFrom": self.name}})
        composition["spec"]["pipeline"] = [each for each in (earlier, step, later) if each]
        self.replace_settings(data)
        self.stack.install_composition(composition)
        self._composition = self.name

    def replace_settings(self, data: Object) -> None:
        self.kube.apply(settings(self.name, data))

    def delete_settings(self) -> None:
        self.kube.delete(settings(self.name, {}))

    def close(self) -> None:
        """Spares the other scenarios the cost of polling this one's resources."""
        for claim in self.claims:
            claim.delete()
