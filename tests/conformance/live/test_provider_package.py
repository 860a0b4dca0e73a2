"""provider-emr's package under Crossplane's own package runtime and RBAC manager. The test plays only the kubelet."""

import re
import shutil
import subprocess
from collections.abc import Iterator
from urllib.parse import urlsplit

import pytest

from harness import pages, provider_emr
from harness.aws import ACCOUNT
from harness.crank import output_of
from harness.emr_on_ec2 import EmrCluster, new_id
from harness.kube import Refused
from harness.manifests import EXTERNAL_NAME, annotation, dig, is_true, manifest, merged, read, read_one, write
from harness.packages import PACKAGES, PROVIDER, as_pod, crane, files_of
from harness.paths import WORK
from harness.processes import new_port
from harness.provider_emr import GROUP, NAMESPACE, NAMESPACED_GROUP
from harness.rbac import RBAC
from harness.scenario import REGION, RELEASE, Scenario
from harness.shell import Shell
from harness.stack import Stack
from harness.tls_relay import tls_relay
from harness.waiting import wait_for

pytestmark = pytest.mark.full

SERVICE_ACCOUNT = manifest("v1", "ServiceAccount", "provider-emr", metadata={"namespace": NAMESPACE})
BUNDLE = "etc/ssl/certs/ca-certificates.crt"


@pytest.fixture
def without_provider(major) -> Iterator[Scenario]:
    """A control plane whose Crossplane makes Deployments for packages, as it does by default."""
    stack = Stack(WORK / f"provider-package-{major}", major)
    try:
        stack.start(with_provider_emr=False)
        stack.kube().apply(merged(SERVICE_ACCOUNT, {"metadata": {"name": "crossplane"}}))
        stack.restart_crossplane("--package-runtime=Deployment")
        yield Scenario(stack, "packaged")
    finally:
        stack.stop()


def install(kube, pushed, image, folder):
    """Applies the provider's part of install.yaml, with that image. Returns its Deployment, once it is healthy."""
    runtime_config, provider = [
        each for each in read(pushed.install) if each["kind"] in ("DeploymentRuntimeConfig", "Provider")
    ]
    provider["spec"]["package"] = image
    kube.kubectl("apply", f"--filename={write(folder / 'install.yaml', [runtime_config, provider])}")

    def only_deployment():
        found = kube.all("apps/v1", "Deployment")
        return found[0] if [container(each)["image"] for each in found] == [image] else None

    deployment = wait_for(f"a Deployment of {image} alone", only_deployment)
    kube.patch(deployment, {"status": {"conditions": [{"type": "Available", "status": "True"}]}}, "status")
    revision = manifest(PACKAGES, "ProviderRevision", deployment["metadata"]["ownerReferences"][0]["name"])

    def is_healthy():
        package, conditions = kube.get(provider), dig(kube.get(revision), "status", "conditions") or []
        is_current = dig(package, "status", "currentRevision") == revision["metadata"]["name"]
        is_well = {each["status"] for each in conditions} == {"True"}
        return is_current and is_well and is_true(package, "Installed") and is_true(package, "Healthy")

    wait_for(f"{PROVIDER} to be healthy", is_healthy)
    wait_for("its CRDs", lambda: all(is_true(kube.get(crd), "Established") for crd in provider_emr.crds()))
    return deployment


def container(deployment):
    (only,) = deployment["spec"]["template"]["spec"]["containers"]
    return only


def role_of(kube):
    return annotation(kube.get(SERVICE_ACCOUNT), "eks.amazonaws.com/role-arn")


def may(kube, verb, resource):
    user = f"system:serviceaccount:{NAMESPACE}:provider-emr"
    try:
        return kube.kubectl("auth", "can-i", verb, resource, "--all-namespaces", f"--as={user}").strip() == "yes"
    except Refused:
        return False


def run_rbac_manager(stack, deployment):
    """Until it has bound the Deployment's service account. It takes port 8080, which the pod needs next."""
    kube = stack.kube()
    manager = stack.run("rbac-manager", [stack.crossplane, "rbac", "start"], KUBECONFIG=str(kube.kubeconfig))
    name = f"crossplane:provider:{deployment['metadata']['ownerReferences'][0]['name']}:system"
    wait_for("its binding", lambda: dig(kube.get(manifest(RBAC, "ClusterRoleBinding", name)), "subjects"))
    wait_for(
        "its role", lambda: kube.get(manifest(RBAC, "ClusterRole", name)) and may(kube, "list", f"jobruns.{GROUP}")
    )
    manager.kill()


def start_pod(scenario, deployment, root, aws_url):
    """Runs the Deployment's image on the files and variables that a kubelet adds, with no kubeconfig."""
    stack, spec = scenario.stack, deployment["spec"]["template"]["spec"]
    files_of(container(deployment)["image"]).extractall(root, filter="tar")
    # A debug build is not static. Another test shows that the release build needs no library.
    linked = subprocess.run(["ldd", root / "provider-emr"], capture_output=True, text=True).stdout
    for library in re.findall(r"/\S+", linked):
        output_of("install", "-D", library, f"{root}{library}")

    cluster = read_one(scenario.kube.kubeconfig)["clusters"][0]["cluster"]
    account = root / "var/run/secrets/kubernetes.io/serviceaccount"
    account.mkdir(parents=True)
    token = scenario.kube.kubectl("create", "token", spec["serviceAccountName"], f"--namespace={NAMESPACE}")
    (account / "token").write_text(token.strip())
    (account / "namespace").write_text(NAMESPACE)
    shutil.copy(cluster["certificate-authority"], account / "ca.crt")
    (root / "etc/hosts").write_text("127.0.0.1 localhost\n")
    # The stand-in's authority joins those of the image, so the provider must read that very file.
    (root / BUNDLE).write_text((root / BUNDLE).read_text() + (stack.server_certificates / "ca.crt").read_text())
    output_of("chmod", "-R", "a+rX", root)

    assert "POD_NAMESPACE" in [each["name"] for each in container(deployment)["env"]]
    variables = provider_emr.environment(scenario.kube.kubeconfig, aws_url, scenario.name)
    del variables["KUBECONFIG"]
    server = urlsplit(cluster["server"])
    variables |= {"KUBERNETES_SERVICE_HOST": str(server.hostname), "KUBERNETES_SERVICE_PORT": str(server.port)}
    clean = ["env", "-i", "PATH=/usr/sbin:/usr/bin:/sbin:/bin", *(f"{key}={variables[key]}" for key in variables)]
    pod = stack.run("pod", [*clean, *as_pod(root), "/provider-emr", *container(deployment)["args"]])
    pod.wait_for_port(8080)
    return pod


def job_run(scenario, group, name, **spec):
    parameters = {
        "region": REGION,
        "virtualClusterId": scenario.aws.create_virtual_cluster(scenario.name),
        "executionRoleArn": f"arn:aws:iam::{ACCOUNT}:role/report",
        "releaseLabel": RELEASE,
        "jobDriver": {"sparkSubmitJobDriver": {"entryPoint": "s3://sales-code/jobs/report.py"}},
    }
    metadata = {"namespace": scenario.name if group == NAMESPACED_GROUP else None}
    return manifest(f"{group}/v1alpha1", "JobRun", name, metadata=metadata, spec={"forProvider": parameters, **spec})


def test_the_release_binary_runs_with_nothing_but_its_image(pushed, tmp_path):
    """It needs the static binary of `make provider`."""
    files_of(pushed.provider).extractall(tmp_path, filter="tar")
    tmp_path.chmod(0o755)
    version = pushed.provider.rpartition(":v")[2]
    assert output_of(*as_pod(tmp_path), "/provider-emr", "--version") == f"provider-emr {version}\n"


# The RBAC manager and the pod take port 8080.
@pytest.mark.xdist_group("default-ports")
def test_the_installed_provider_keeps_its_role_and_runs_jobs_with_crossplanes_rbac(without_provider, pushed, tmp_path):
    scenario = without_provider
    stack, kube, aws = scenario.stack, scenario.kube, scenario.aws
    assert not provider_emr.is_installed(kube)
    first = install(kube, pushed, pushed.provider, tmp_path)
    assert role_of(kube) == ""

    # The manual's command gives the service account a role, and replaces the pod.
    command, _ = pages.blocks("docs/tutorial.md", "## 4. Give the providers their rights")
    Shell(tmp_path, stack).run(f"account={ACCOUNT}", command.replace("provider-aws ", ""))
    role = wait_for("the service account's role", lambda: role_of(kube))
    wait_for("a new pod template", lambda: role in str(kube.get(first)["spec"]["template"]))
    flags = ["--leader-election", "--poll=1s"]
    template = {"spec": {"containers": [{"name": "package-runtime", "args": flags}]}}
    runtime_config = manifest("pkg.crossplane.io/v1beta1", "DeploymentRuntimeConfig", "provider-emr")
    patched = kube.patch(runtime_config, {"spec": {"deploymentTemplate": {"spec": {"template": template}}}})

    # An upgrade keeps both.
    newer = f"{pushed.provider}-on-crossplane{stack.major}"
    crane("mutate", pushed.provider, "--label=release=newer", f"--tag={newer}")
    deployment = install(kube, pushed, newer, tmp_path)
    assert kube.get(runtime_config)["spec"] == patched["spec"]
    assert deployment["metadata"]["name"] != first["metadata"]["name"]
    assert deployment["spec"]["template"]["spec"]["serviceAccountName"] == "provider-emr"
    assert (role_of(kube), container(deployment)["args"], deployment["spec"]["replicas"]) == (role, flags, 1)

    assert not may(kube, "list", f"jobruns.{GROUP}")
    run_rbac_manager(stack, deployment)
    assert not may(kube, "delete", f"jobruns.{GROUP}")

    def wait_for_state(run, state):
        pod.wait_until(f"the state {state}", lambda: dig(kube.get(run), "status", "atProvider", "state") == state)
        # The provider writes the status first, and the annotation a moment later.
        return wait_for("the job's ID in its annotation", lambda: annotation(kube.get(run), EXTERNAL_NAME))

    port, aws_port = new_port(), urlsplit(aws.url).port
    with tls_relay(port, aws_port, stack.server_certificates):
        pod = start_pod(scenario, deployment, tmp_path / "root", f"https://127.0.0.1:{port}")

        # With no ProviderConfig, the pod's own credentials are used. This job's calls go over TLS.
        ending = kube.create(job_run(scenario, GROUP, "ending"))
        ended = wait_for_state(ending, "RUNNING")
        aws.complete(ended)
        wait_for_state(ending, "COMPLETED")

    # This one needs a Secret to be read, and a host's name to be resolved.
    kube.apply(manifest("v1", "Namespace", scenario.name))
    scenario.create_provider_config("named")
    config = kube.apply(provider_emr.provider_config("named", f"http://localhost:{aws_port}"))
    pod.wait_until("the ProviderConfig to be Ready", lambda: is_true(kube.get(config), "Ready"))
    deleted = kube.create(job_run(scenario, NAMESPACED_GROUP, "deleted", providerConfigRef={"name": "named"}))
    cancelled = wait_for_state(deleted, "RUNNING")
    kube.delete(deleted)
    pod.wait_until("the JobRun to go", lambda: not kube.get(deleted))
    assert aws.job_states() == {ended: "COMPLETED", cancelled: "CANCELLED"}

    cluster = EmrCluster(aws, new_id("j")).launch()
    cluster.add_steps([step := new_id("s")])
    watched = {"region": REGION, "clusterId": cluster.id, "stepIds": [step]}
    spec = {"providerConfigRef": {"name": "named"}, "forProvider": watched}
    watch = kube.create(manifest(f"{GROUP}/v1alpha1", "ClusterWatch", "watch", spec=spec))
    pod.wait_until("the ClusterWatch to be Ready", lambda: is_true(kube.get(watch), "Ready"))

    def has_events():
        about = {each["involvedObject"].get("uid") for each in kube.all("v1", "Event")}
        return {run["metadata"]["uid"] for run in (ending, deleted)} <= about

    pod.wait_until("events of both JobRuns", has_events)
    lease = manifest("coordination.k8s.io/v1", "Lease", "provider-emr", metadata={"namespace": NAMESPACE})
    taken = kube.get(lease)["spec"]
    assert taken["holderIdentity"]
    pod.wait_until("the lease to be renewed", lambda: kube.get(lease)["spec"]["renewTime"] != taken["renewTime"])
    assert "forbidden" not in pod.log.read_text().lower()
    # So the run's judge sees each call that the provider has.
    made = {call.action for call in aws.calls() if call.service != "sts"}
    of_jobs = {"StartJobRun", "ListJobRuns", "DescribeJobRun", "CancelJobRun", "DescribeVirtualCluster"}
    assert made == of_jobs | {"DescribeCluster", "ListSteps"}
