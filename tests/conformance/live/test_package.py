"""The two packages: what they hold, and that install.yaml has Crossplane's package manager install them."""

import json
import os
import re
import shutil
import subprocess
import tarfile
from io import BytesIO
from pathlib import Path

import pytest

from harness import pages, rbac
from harness.crank import Failed, output_of
from harness.kube import Refused
from harness.kubernetes import USERS
from harness.manifests import dig, is_true, manifest, merged, packaged, parse, read, read_one, write
from harness.packages import FUNCTION, build, prepare_package_manager, wait_until_healthy
from harness.paths import BIN, FUNCTION_EMR, REPOSITORY
from harness.plans import findings
from harness.waiting import wait_for

FILES = ("function-emr.xpkg", "configuration-emr.xpkg", "install.yaml", "settings.yaml")


def crane(*arguments):
    return subprocess.run([BIN / "crane", *arguments], capture_output=True, check=True).stdout


def files_of(image):
    return tarfile.open(fileobj=BytesIO(crane("export", image, "-")))


def base_layer(image):
    layers = json.loads(crane("manifest", image))["layers"]
    (base,) = [each for each in layers if dig(each, "annotations", "io.crossplane.xpkg") == "base"]
    layer = tarfile.open(fileobj=BytesIO(crane("blob", f"{image}@{base['digest']}")))
    assert layer.getnames() == ["package.yaml"]
    stream = layer.extractfile("package.yaml")
    assert stream
    return parse(stream.read().decode())


def test_the_same_inputs_give_the_same_bytes(tmp_path):
    copy = shutil.copyfile(FUNCTION_EMR, tmp_path / "renamed")
    copy.chmod(0o700)
    os.utime(copy, (1, 1))
    build("registry.example.com/platform", tmp_path / "first")
    build("registry.example.com/platform/", tmp_path / "second", copy)
    for name in FILES:
        assert (tmp_path / "first" / name).read_bytes() == (tmp_path / "second" / name).read_bytes()


def test_a_bad_repository_or_binary_is_refused(tmp_path):
    for repository in ("", "acme", "acme/team", "https://a.example", "a.example/Team", "a.example/team:v1"):
        with pytest.raises(Failed, match="write a registry and a path"):
            build(repository, tmp_path)
    with pytest.raises(Failed, match="longer than 63"):
        build("a.example/" + "x" * 51, tmp_path)
    with pytest.raises(Failed, match="not a Linux binary"):
        build("a.example", tmp_path, REPOSITORY / "scripts/package")
    assert list(tmp_path.iterdir()) == []


def test_must_be_an_xpkg_named_function_and_should_annotate_its_base_layer(pushed):
    meta, crd = base_layer(pushed.function)
    assert (meta["kind"], meta["metadata"]["name"]) == ("Function", "function-emr")
    assert crd["spec"]["group"] == "emr.fn.crossplane.io"

    image, _, version = pushed.function.rpartition(":")
    assert base_layer(pushed.configuration)[0]["spec"]["dependsOn"] == [{"function": image, "version": version}]


def test_the_image_is_one_binary_for_uid_2000_under_12_mb(pushed):
    assert sum(layer["size"] for layer in json.loads(crane("manifest", pushed.function))["layers"]) < 12_000_000
    config = json.loads(crane("config", pushed.function))["config"]
    assert (config["Entrypoint"], config["User"], config.get("Cmd")) == (["/function-emr"], "2000:2000", None)
    files = {file.name: (file.uid, file.mode) for file in files_of(pushed.function)}
    assert files == {"function-emr": (0, 0o755), "package.yaml": (0, 0o644)}


def uncommented(settings):
    """The file, after its reader has done as its comments say."""
    kept, comments = settings.read_text().split("data: {}\n")
    return kept + re.sub(r"(?m)^# ", "", comments[comments.index("# data:") :])


def test_the_comments_in_the_starting_settings_allow_a_job_either_way():
    text = uncommented(REPOSITORY / "package/install/settings.yaml")
    one_team, edits = re.subn(r"(?s)    allow:.*# (unrestricted: true)", r"    \1", text)
    assert edits == 1

    def checks(written, namespace):
        spec = {
            "resourceConfig": {"region": "eu-west-1"},
            "jobParams": {"sparkEntryPoint": "s3://sales-data/jobs/report.py"},
            "access": {"write": ["s3://sales-data/marts/"]},
        }
        claim = manifest("awsblueprints.io/v1alpha1", "EMRContainer", "a", metadata={"namespace": namespace}, spec=spec)
        return {each["check"] for each in findings(claim, parse(written)[0]["data"])}

    assert (checks(text, "sales"), checks(text, "hr")) == (set(), {"not-allowed"})
    assert checks(one_team, "hr") == set()


def filled_in(config, claim):
    """The manual's settings, with the values that it tells its reader to put in."""
    spec, (team, *others) = claim["spec"], config["data"]["guardrails"]["allow"]
    team = team | {"namespaces": [claim["metadata"]["namespace"]]}
    team["virtualClusterIds"] = [spec["jobParams"]["virtualClusterId"]]
    defaults = {"eksOIDC": spec["eksOIDC"], "providerConfigName": spec["resourceConfig"]["providerConfigName"]}
    return merged(config, {"data": {"defaults": defaults, "guardrails": {"allow": [team, *others]}}})


def as_pod(root):
    """The start of a command that runs as uid 2000, with `root` as a read-only file system."""
    has_uid_2000 = Path("/proc/self/uid_map").read_text().split()[2] != "1"
    enter = "chroot --userspec=2000:2000" if has_uid_2000 else "unshare --map-user=2000 --map-group=2000 --root"
    script = f'mount --bind -o ro "$0" "$0" && exec {enter} "$0" "$@"'
    return ["unshare", "--mount", "sh", "-c", script, root]


def assert_crossplane_is_exempt_and_a_team_is_not(scenario):
    """Under the roles that Crossplane's RBAC manager makes. The stack's own Crossplane is an administrator."""
    kube, crossplane = scenario.kube, USERS["crossplane"][0]
    for_crossplane, for_editors = rbac.crossplanes_roles(scenario.stack, len(packaged("xrd")), "crossplane", "edit")
    kube.apply(manifest("v1", "Namespace", scenario.name))
    for role in for_crossplane:
        rbac.bind(kube, crossplane, role)
    # These name the composites too, but are bound in a namespace.
    for role in for_editors:
        rbac.bind(kube, "team", role, scenario.name)

    def answer(user):
        try:
            kube.acting_as(user).create(pinned, dry_run=True)
        except Refused as refusal:
            return str(refusal)
        return "admitted"

    pinned = scenario.job_claim(compositionRevisionRef={"name": "older"})
    wait_for("a team to be refused", lambda: "may set spec.compositionRevisionRef" in answer("team"))
    wait_for("Crossplane to be admitted", lambda: answer(crossplane) == "admitted")


# It takes the default ports, so its runs on the two Crossplanes take turns.
@pytest.mark.xdist_group("default-ports")
def test_install_yaml_installs_both_and_the_image_serves_a_claim(bare_scenario, inputs, pushed, tmp_path):
    scenario, kube = bare_scenario, bare_scenario.kube
    prepare_package_manager(scenario.stack)

    packages = "pkg.crossplane.io/v1"
    *policies, function, configuration = read(pushed.install)
    assert {each["kind"] for each in policies} == {"ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding"}
    assert (function["metadata"]["name"], configuration["spec"]["package"]) == (FUNCTION, pushed.configuration)
    kube.kubectl("create", f"--filename={pushed.settings}", "--save-config")
    kube.kubectl("apply", f"--filename={pushed.install}")

    wait_until_healthy(scenario.stack, function_port=9443)
    assert [each["spec"]["package"] for each in kube.all(packages, "Function")] == [pushed.function]
    for source in packaged("composition"):
        steps = [merged(step, {"functionRef": {"name": FUNCTION}}) for step in source["spec"]["pipeline"]]
        assert kube.get(source)["spec"]["pipeline"] == steps
    xrds = packaged("xrd")
    wait_for("the XRDs to be established", lambda: all(is_true(kube.get(xrd), "Established") for xrd in xrds))
    assert_crossplane_is_exempt_and_a_team_is_not(scenario)

    root = tmp_path / "root"
    files_of(pushed.function).extractall(root, filter="tar")
    shutil.copytree(scenario.stack.server_certificates, root / "tls/server")
    shutil.copy(inputs.jobs["bare"], root / "claim.yaml")
    output_of("chmod", "-R", "a+rX", root)
    assert "job-run" in output_of(*as_pod(root), "/function-emr", "plan", "/claim.yaml")

    # As in a pod: no arguments, so the default ports.
    pod = scenario.stack.run("pod", [*as_pod(root), "/function-emr"], TLS_SERVER_CERTS_DIR="/tls/server")
    pod.wait_for_port(9443)
    pod.wait_for_port(8080)

    # The claim needs only a virtual cluster that exists.
    written = inputs.job("bare")
    scenario.aws.region = written["spec"]["resourceConfig"]["region"]
    written["spec"]["jobParams"]["virtualClusterId"] = scenario.aws.create_virtual_cluster()
    claim = scenario.submit_claim(written)

    def assert_is_only_not_allowed():
        claim.settle()
        checks = re.findall(r" \[([a-z-]+)\](?: |$)", claim.condition("Valid")["message"])
        assert set(checks) - {"entry-point-region", "fallback-release", "placeholder"} == {"not-allowed"}
        assert (claim.condition("Valid")["status"], claim.children(), scenario.aws.calls()) == ("False", {}, [])

    # The settings are valid as shipped and as their comments have them, and grant this namespace nothing.
    settings = read_one(pushed.settings)
    assert settings["data"] == {}
    assert_is_only_not_allowed()
    own_copy = tmp_path / "own-settings.yaml"
    own_copy.write_text(uncommented(pushed.settings))
    kube.kubectl("apply", f"--filename={own_copy}")
    assert kube.get(settings)["data"]["guardrails"]["allow"]
    assert_is_only_not_allowed()

    # The manual's few lines are enough, and outlive the next apply.
    enough = filled_in(pages.first_settings(), written)
    kube.kubectl("apply", f"--filename={write(own_copy, [enough])}")
    edited = kube.get(settings)
    assert edited["data"] == enough["data"]
    kube.kubectl("apply", f"--filename={pushed.install}")
    assert kube.get(settings) == edited

    claim.nudge()
    job = claim.wait_until_running()
    assert scenario.aws.started_jobs() == [job]
    assert scenario.aws.refused_writes() == []
    (line,) = map(json.loads, pod.log.read_text().splitlines())
    assert (line["engine"], line["tls"]) == ("wasm", True)

    # The garbage collector learns of a kind within 30 s, and never collects for one that is gone by then.
    owner = {"apiVersion": "awsblueprints.io/v1alpha1", "kind": "XEMRContainer", "name": "none", "uid": "none"}
    metadata = {"name": "ownerless", "namespace": "default", "ownerReferences": [owner]}
    probe = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata}
    kube.create(probe)
    wait_for("the garbage collector to know the composite's kind", lambda: not kube.get(probe))

    # The install page warns of this.
    kube.delete(configuration)
    wait_for("the XRDs to go", lambda: not any(map(kube.get, xrds)))
    wait_for("the role to go", lambda: scenario.aws.calls("DeleteRole"))
    assert scenario.aws.calls("DeleteBucket") == []
    assert kube.get(function)

    kube.kubectl("delete", "--ignore-not-found", f"--filename={pushed.install}")
    assert not any(map(kube.get, [*policies, function]))
