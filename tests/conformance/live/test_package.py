"""The packages: what they hold, and that install.yaml has Crossplane's package manager install them.

test_provider_package.py runs the provider's image, and test_namespaced_package.py has the fourth package.
"""

import json
import os
import re
import shutil
import ssl

import certifi
import pytest

from harness import pages, rbac
from harness.aws import ACCOUNT
from harness.crank import Failed, output_of
from harness.kube import Refused
from harness.kubernetes import USERS
from harness.manifests import is_true, manifest, merged, packaged, parse, read, read_one, write
from harness.packages import (
    FUNCTION,
    PROVIDER,
    as_pod,
    base_layer,
    build,
    crane,
    files_of,
    prepare_package_manager,
    uncommented,
    wait_until_healthy,
)
from harness.paths import FUNCTION_EMR, PROVIDER_EMR, REPOSITORY
from harness.plans import findings
from harness.waiting import wait_for

XPKGS = ("function-emr", "provider-emr", "configuration-emr", "configuration-emr-namespaced")
FILES = (*(f"{name}.xpkg" for name in XPKGS), "install.yaml", "install-namespaced.yaml", "settings.yaml")
LICENCES = {"licenses": (0, 0o755), "licenses/LICENSE": (0, 0o644), "licenses/THIRD-PARTY-NOTICES.txt": (0, 0o644)}


def test_the_same_inputs_give_the_same_bytes(tmp_path):
    copies = [shutil.copyfile(each, tmp_path / f"renamed-{each.name}") for each in (FUNCTION_EMR, PROVIDER_EMR)]
    for copy in copies:
        copy.chmod(0o700)
        os.utime(copy, (1, 1))
    with pytest.raises(Failed, match=r"notices\.txt` is missing"):
        build("registry.example.com/platform", tmp_path / "bare", *copies)
    for binary, copy in zip((FUNCTION_EMR, PROVIDER_EMR), copies, strict=True):
        shutil.copyfile(f"{binary}.notices.txt", f"{copy}.notices.txt")
    build("registry.example.com/platform", tmp_path / "first")
    build("registry.example.com/platform/", tmp_path / "second", *copies)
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
    with pytest.raises(Failed, match="not a Linux binary"):
        build("a.example", tmp_path, provider=REPOSITORY / "scripts/package")
    with pytest.raises(Failed, match="build it with `make provider`"):
        build("a.example", tmp_path, provider=FUNCTION_EMR)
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
    assert files == {"function-emr": (0, 0o755), "package.yaml": (0, 0o644)} | LICENCES


def test_the_providers_package_has_its_crds_and_does_not_declare_safe_start(pushed):
    meta, *crds = base_layer(pushed.provider)
    assert (meta["kind"], meta["metadata"]["name"]) == ("Provider", "provider-emr")
    assert "capabilities" not in meta["spec"]
    assert {each["metadata"]["name"] for each in crds} == {
        "clusterwatches.containers.emr.crossplane.io",
        "clusterwatches.containers.emr.m.crossplane.io",
        "jobruns.containers.emr.crossplane.io",
        "jobruns.containers.emr.m.crossplane.io",
        "providerconfigs.containers.emr.crossplane.io",
    }


def test_the_providers_image_is_one_binary_and_the_pinned_ca_certificates_for_uid_2000(pushed):
    config = json.loads(crane("config", pushed.provider))["config"]
    assert (config["Entrypoint"], config["User"], config.get("Cmd")) == (["/provider-emr"], "2000:2000", None)
    image, bundle = files_of(pushed.provider), "etc/ssl/certs/ca-certificates.crt"
    folders = dict.fromkeys(["etc", "etc/ssl", "etc/ssl/certs"], (0, 0o755))
    files = {"provider-emr": (0, 0o755), bundle: (0, 0o644), "package.yaml": (0, 0o644)}
    licences = LICENCES | {"licenses/ca-certificates.txt": (0, 0o644)}
    assert {file.name: (file.uid, file.mode) for file in image} == folders | files | licences

    stream = image.extractfile(bundle)
    assert stream
    text = stream.read().decode()
    assert text == certifi.contents()
    authorities = ssl.create_default_context(cadata=text).get_ca_certs()
    assert any("Amazon Root CA 1" in str(each["subject"]) for each in authorities)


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
    guardrails = {"allow": [team, *others], "permissionsBoundaryArn": f"arn:aws:iam::{ACCOUNT}:policy/spark-boundary"}
    return merged(config, {"data": {"defaults": defaults | {"awsAccountID": ACCOUNT}, "guardrails": guardrails}})


def assert_crossplane_is_exempt_and_a_team_is_not(scenario):
    """Under the roles that Crossplane's RBAC manager makes. The stack's own Crossplane is an administrator."""
    kube, crossplane = scenario.kube, USERS["crossplane"][0]
    # It makes one of each for every XRD, and one for the provider.
    count = len(packaged("xrd")) + 1
    for_crossplane, for_editors = rbac.crossplanes_roles(scenario.stack, count, "crossplane", "edit")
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
def test_install_yaml_installs_the_packages_and_the_image_serves_a_claim(bare_scenario, inputs, pushed, tmp_path):
    scenario, kube = bare_scenario, bare_scenario.kube
    prepare_package_manager(scenario.stack)

    packages = "pkg.crossplane.io/v1"
    *policies, runtime_config, provider, function, configuration = read(pushed.install)
    assert {each["kind"] for each in policies} == {"ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding"}
    assert (function["metadata"]["name"], configuration["spec"]["package"]) == (FUNCTION, pushed.configuration)
    assert (provider["metadata"]["name"], provider["spec"]["package"]) == (PROVIDER, pushed.provider)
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
        # Settling waits for the composite, and the claim gets a copy of its conditions later.
        claim.wait_for_condition("Valid", "False")
        claim.settle()
        checks = re.findall(r" \[([a-z-]+)\](?: |$)", claim.condition("Valid")["message"])
        assert set(checks) - {"entry-point-region", "fallback-release", "placeholder"} == {"not-allowed"}
        assert (claim.condition("Valid")["status"], claim.children(), scenario.aws.calls()) == ("False", {}, [])

    # The settings are valid as shipped and as their comments have them, and grant this namespace nothing.
    settings = read_one(pushed.settings)
    assert settings["data"] == {"providers": {"jobs": "EMR"}}
    assert_is_only_not_allowed()
    own_copy = tmp_path / "own-settings.yaml"
    own_copy.write_text(uncommented(pushed.settings))
    kube.kubectl("apply", f"--filename={own_copy}")
    assert kube.get(settings)["data"]["guardrails"]["allow"]
    assert_is_only_not_allowed()

    # The manual's settings are enough, and outlive the next apply.
    enough = filled_in(pages.settings(), written)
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
    assert kube.get(function) and kube.get(provider)

    kube.kubectl("delete", "--ignore-not-found", f"--filename={pushed.install}")
    assert not any(map(kube.get, [*policies, runtime_config, provider, function]))
