"""A reader who follows docs/tutorial.md on a control plane that has nothing of ours.

The commands run as they are printed, but for the registry of the community packages. What a test cannot have is played:

- There is no kubelet. The providers run as processes, and packages with no content stand in for the community's.
- There is no IRSA. Once the tutorial has made its provider configs, they are pointed at the mock of AWS and at the
  service account that the tutorial has bound.
- No Spark runs. The mock's job is completed, and its log is put where EMR's guide says.
"""

import gzip
import shutil
from pathlib import Path

from harness import packages, pages, provider_emr, provider_kubernetes
from harness.aws import ACCOUNT, Aws, Rules
from harness.claim import Claim
from harness.crank import output_of
from harness.manifests import manifest, read_one, write
from harness.paths import BIN, EXAMPLES
from harness.scenario import ISSUER, REGION, Scenario
from harness.shell import Shell, finish
from harness.team import EKS_CLUSTER

BUCKET = "acme-sales-tutorial"
BOUNDARY = f"arn:aws:iam::{ACCOUNT}:policy/spark-boundary"
COMMUNITY_PROVIDERS = {"provider-aws": "v0.58.0", "provider-kubernetes": "v0.18.0"}


class Tutorial:
    def __init__(self, scenario: Scenario, folder: Path) -> None:
        self.scenario, stack = scenario, scenario.stack
        self.shell = Shell(folder, stack)
        # provider-emr has no provider config here, so its calls go by its own name.
        self.emr = Aws(stack.aws_url, stack.folder / "aws", "provider-emr", REGION)
        self._packages = packages.pushed()
        (folder / "examples").symlink_to(EXAMPLES)
        (folder / "dist").mkdir()
        for file in (self._packages.install, self._packages.install_namespaced):
            shutil.copy(file, folder / "dist")

    def follow(self) -> Claim:
        """As far as the finished job, which it returns."""
        self._meet_the_prerequisites()
        self._install()
        self.shell.run(*pages.blocks("docs/tutorial.md", "## 5. Register a namespace with EMR"))
        self.plan = self.shell.run(*pages.blocks("docs/tutorial.md", "## 6. Write a job"))

        job = Claim(self.scenario.stack, self.emr, read_one(self.shell.folder / "report.yaml"))
        self.scenario.claims.append(job)
        with self.shell.running(*pages.blocks("docs/tutorial.md", "## 7. Run it, and read its logs")) as reader:
            run = job.wait_until_running()
            self.deliver_log(run, "stdout", "rows: 100\n")
            self.emr.complete(run)
            self.last_output = finish(reader)
        return job

    def deliver_log(self, run: str, stream: str, text: str) -> None:
        """Puts a log of the driver where EMR would, going by the request that started the run."""
        (start,) = [call for call in self.emr.calls("StartJobRun") if run in call.answer]
        monitoring = start.parameters["configurationOverrides"]["monitoringConfiguration"]
        bucket, _, folder = monitoring["s3MonitoringConfiguration"]["logUri"].removeprefix("s3://").partition("/")
        key = f"{folder}{start.path.split('/')[2]}/jobs/{run}/containers/spark-{run}/spark-{run}-driver/{stream}.gz"
        self.emr.client("s3").put_object(Bucket=bucket, Key=key, Body=gzip.compress(text.encode()))

    def _meet_the_prerequisites(self) -> None:
        aws, shell = self.scenario.aws, self.shell
        variables, *checks = pages.blocks("docs/tutorial.md", "## Before you begin")
        *_, has_access_entries, has_oidc_provider, _ = checks
        shell.run(variables, f"contrib={self._push_community_providers()}")

        def describe_cluster(mode: str) -> None:
            cluster = {"name": EKS_CLUSTER, "identity": {"oidc": {"issuer": f"https://{ISSUER}"}}}
            aws.order("eks-cluster", cluster=cluster | {"accessConfig": {"authenticationMode": mode}})

        describe_cluster("CONFIG_MAP")
        shell.run(has_access_entries, status=1)
        shell.run(has_oidc_provider, status=1)
        describe_cluster("API_AND_CONFIG_MAP")
        aws.client("iam").create_open_id_connect_provider(Url=f"https://{ISSUER}", ThumbprintList=[])
        shell.run(*checks)

    def _push_community_providers(self) -> str:
        """Returns their registry and path."""
        path = f"{self._packages.function.partition('/')[0]}/{self.scenario.name}"
        for name, version in COMMUNITY_PROVIDERS.items():
            root = self.scenario.stack.folder / name
            root.mkdir()
            write(root / "crossplane.yaml", [manifest("meta.pkg.crossplane.io/v1", "Provider", name)])
            file = root / "package.xpkg"
            output_of(BIN / "crank", "xpkg", "build", f"--package-root={root}", f"--package-file={file}")
            output_of(BIN / "crank", "xpkg", "push", f"--package-files={file}", f"{path}/{name}:{version}")
        return path

    def _install(self) -> None:
        scenario, stack, kube, shell = self.scenario, self.scenario.stack, self.scenario.kube, self.shell
        shell.run(*pages.blocks("docs/tutorial.md", "## 1. Write the settings"))
        shell.run(*pages.blocks("docs/tutorial.md", "## 2. Create the boundary and the providers' roles"))
        scenario.aws.enforce(Rules(boundary=BOUNDARY))

        packages.prepare_package_manager(stack, others=COMMUNITY_PROVIDERS)
        with shell.running(*pages.blocks("docs/tutorial.md", "## 3. Install the packages")) as reader:
            packages.wait_until_healthy(stack, stack.run_function("function-emr").port)
            finish(reader)

        shell.run(*pages.blocks("docs/tutorial.md", "## 4. Give the providers their rights"))
        scenario.create_provider_config("default")
        kube.delete(provider_emr.provider_config("default", stack.aws_url))
        provider_kubernetes.create_provider_config(kube, "default", account="provider-kubernetes")
