"""The admission policies and the role of install-namespaced.yaml, unedited, for users with limited rights."""

from functools import partial

import pytest

from harness import packages, pages, provider_emr, rbac
from harness.aws import ACCOUNT
from harness.composed_kinds import Kind, composed, example, of_upjet
from harness.kube import Refused
from harness.manifests import PAUSED, RESOURCE_KEY, Object, is_true, manifest, merged, packaged, write
from harness.namespaced_tenant import CONFIG_MAP
from harness.scenario import REGION, RELEASE
from harness.shell import Shell
from harness.team import ENTRY_POINT
from harness.waiting import wait_for

XRDS = {xrd["spec"]["names"]["kind"]: xrd["spec"] for xrd in packaged("xrd", packages.NAMESPACED)}
PROVIDER_CONFIG, USAGE = (Kind("aws.m.upbound.io/v1beta1", name) for name in ("ProviderConfig", "ProviderConfigUsage"))
ROLE, IAM_USER = (Kind("iam.aws.m.upbound.io/v1beta1", name) for name in ("Role", "User"))
QUEUE = Kind("sqs.aws.m.upbound.io/v1beta1", "Queue")
GARBAGE_COLLECTOR, NAMESPACE_CONTROLLER = (
    f"system:serviceaccount:kube-system:{name}" for name in ("generic-garbage-collector", "namespace-controller")
)
VIRTUAL_CLUSTER = "a" * 25
NOT_THE_PLATFORM = "only the platform team may"


def steering(**fields) -> Object:
    return {"spec": {"crossplane": fields}}


def named(composition):
    return steering(compositionRef={"name": composition})


def with_metadata(**fields) -> Object:
    return {"metadata": fields}


MANUAL, AUTOMATIC = (steering(compositionUpdatePolicy=policy) for policy in ("Manual", "Automatic"))
OLD_CHANNEL = steering(compositionRevisionSelector={"matchLabels": {"channel": "old"}})
SELECTING = steering(compositionSelector={"matchLabels": {"team": "mine"}})
SUSPEND = {"spec": {"suspend": True}}
PAUSE = with_metadata(annotations={PAUSED: "true"})

# A composite's way out, and what the refusal must say.
ESCAPES = [
    (steering(resourceRefs=[{"apiVersion": ROLE.api_version, "kind": "Role", "name": "theirs"}]), "resourceRefs"),
    (named("no-guardrails"), "compositionRef must be"),
    (SELECTING, "compositionSelector"),
    (steering(compositionRevisionRef={"name": "older"}), "compositionRevisionRef"),
    (OLD_CHANNEL, "compositionRevisionSelector"),
    (MANUAL, "to Manual"),
    (PAUSE, PAUSED),
    (with_metadata(annotations={"crossplane.io/poll-interval": "9000h"}), "poll-interval"),
    (with_metadata(finalizers=["acme.example/keep"]), "finalizers"),
    (with_metadata(finalizers=["orphan"]), "finalizers"),
    *(
        (with_metadata(labels={f"crossplane.io/{key}": "theirs"}), "set the labels")
        for key in ("claim-name", "claim-namespace", "composite")
    ),
]
HARMLESS = [
    SUSPEND,
    steering(compositionRef=None),
    steering(compositionRevisionRef=None),
    with_metadata(annotations={PAUSED: "false", "crossplane.io/reconcile-requested-at": "now"}),
    with_metadata(labels={"crossplane.io/composite": None}),
    with_metadata(finalizers=None),
]


@pytest.fixture
def owner(tenant):
    """A client that is `cluster-admin`, but only in the tenant's namespace."""
    return user_with(tenant, f"{tenant.name}-owner", "cluster-admin", tenant.name)


@pytest.fixture
def other_kinds(tenant):
    """Serves kinds of Upjet that we do not compose."""
    for kind in (PROVIDER_CONFIG, IAM_USER, QUEUE):
        crd = tenant.kube.apply(kind.definition("apiextensions.k8s.io/v1", "CustomResourceDefinition"))
        wait_for(kind.resource, partial(lambda it: is_true(tenant.kube.get(it), "Established"), crd))


def test_a_new_composite_of_any_kind_cannot_choose_its_way_out(tenant, owner):
    assert len(XRDS) == 4
    for kind, xrd in XRDS.items():
        new = composite(tenant, kind)
        for client in (tenant.user, owner):
            assert refusal(client.create, new) == "", kind
            for plain in (AUTOMATIC, named(xrd["defaultCompositionRef"]["name"])):
                assert refusal(client.create, merged(new, plain)) == "", (kind, plain)
            others = [named(each["defaultCompositionRef"]["name"]) for each in XRDS.values() if each != xrd]
            for escape, words in [*ESCAPES, *((each, "compositionRef must be") for each in others)]:
                assert words in refusal(client.create, merged(new, escape)), (kind, escape)
                assert refusal(tenant.kube.create, merged(new, escape)) == ""


def test_a_composed_job_cannot_be_moved_or_frozen(tenant, owner):
    job = composed_job(tenant, tenant.create)
    for client in (tenant.user, owner):
        for escape, words in ESCAPES:
            assert words in refusal(client.patch, job, escape), escape
        for dropped in (steering(resourceRefs=None), steering(resourceRefs=[]), {"spec": {"crossplane": None}}):
            assert "resourceRefs" in refusal(client.patch, job, dropped), dropped
        for edit in HARMLESS:
            assert refusal(client.patch, job, edit) == "", edit


def test_only_the_platform_writes_a_status(tenant, owner):
    edit: Object = {"status": {"conditions": []}}
    for kind, xrd in XRDS.items():
        made = existing(tenant, kind)
        assert f'cannot patch resource "{xrd["names"]["plural"]}/status"' in refusal(
            tenant.user.patch, made, edit, "status"
        )
        assert "may write the status" in refusal(owner.patch, made, edit, "status")
        assert refusal(tenant.kube.patch, made, edit, "status") == ""


@pytest.mark.parametrize("way", ["--server-side=false", "--server-side=true"])
def test_kubectl_works_again_and_again_after_crossplane_has_filled_a_job_in(tenant, tmp_path, way):
    job, file = composite(tenant), tmp_path / "job.yaml"

    def kubectl(*arguments):
        return tenant.kubectl(*arguments, f"--filename={file}")

    def apply(written):
        write(file, [written])
        kubectl("apply", way)

    references = composed_job(tenant, apply)["spec"]["crossplane"]["resourceRefs"]
    for turn in ("1", "2"):
        apply(merged(job, {"spec": {"args": [turn]}}))
        kubectl("apply", way)
        kubectl("patch", "--type=merge", f'--patch={{"spec": {{"timeout": "{turn}h"}}}}')
        kubectl("annotate", "--overwrite", f"note={turn}")
        kubectl("label", "--overwrite", f"turn={turn}")
        now = tenant.user.get(job)
        assert (now["spec"]["args"], now["spec"]["timeout"]) == ([turn], f"{turn}h")
        assert (now["metadata"]["annotations"]["note"], now["metadata"]["labels"]["turn"]) == (turn, turn)
        assert now["spec"]["crossplane"]["resourceRefs"] == references

    with pytest.raises(Refused, match="apply or patch instead of replacing"):
        wait_for("a replacement that meets no conflict", lambda: unless_in_conflict(kubectl, "replace"))
    kubectl("delete")
    assert tenant.user.get(job) is None


def test_a_job_may_be_deleted_in_the_foreground_and_not_orphan_its_resources(tenant, owner):
    kube, here = tenant.kube, f"--namespace={tenant.name}"
    job = composed_job(tenant, tenant.create)
    collection = kube.path(job).rpartition("/")[0]
    for user in (f"--as={tenant.name}", f"--as={tenant.name}-owner"):
        for request in (
            [here, "--cascade=orphan", "sparkjobs.emr.m.crossplane.io", job["metadata"]["name"]],
            [f"--raw={kube.path(job)}?orphanDependents=true"],
            [f"--raw={collection}?propagationPolicy=Orphan"],
        ):
            with pytest.raises(Refused, match="may orphan the resources"):
                kube.kubectl(user, "delete", *request)
    for kind in XRDS:
        orphaning = f"--raw={kube.path(existing(tenant, kind))}?propagationPolicy=Orphan"
        with pytest.raises(Refused, match="may orphan the resources"):
            kube.kubectl(f"--as={tenant.name}", "delete", orphaning)
        kube.kubectl("delete", orphaning)

    def resources():
        found = (kube.follow(each, job) for each in job["spec"]["crossplane"]["resourceRefs"])
        return {each["metadata"]["uid"] for each in found if each}

    before = resources()
    kube.kubectl(f"--as={tenant.name}", "delete", f"--raw={kube.path(job)}?propagationPolicy=Foreground")
    wait_for("the job to go", lambda: not kube.get(job))
    assert before and before.isdisjoint(resources())
    # A reconcile that was under way may make one anew, which the garbage collector then removes.
    wait_for("every resource to go", lambda: not resources())


def test_what_the_platform_has_set_can_stay_and_be_taken_back(tenant):
    ours = named(XRDS["SparkJob"]["defaultCompositionRef"]["name"])
    for escape, _ in ESCAPES:
        made = existing(tenant, "SparkJob", escape)
        assert refusal(tenant.user.patch, made, SUSPEND) == "", escape
        tenant.kube.patch(made, with_metadata(finalizers=None))
        tenant.kube.delete(made)

    no_channel = steering(compositionRevisionSelector=None)
    for was, back, further, words in [
        (named("theirs"), ours, named("another"), "compositionRef must be"),
        (SELECTING, ours, steering(compositionSelector={"matchLabels": {"team": "b"}}), "compositionSelector"),
        (merged(SELECTING, ours), steering(compositionSelector=None), steering(compositionRef=None), "Selector"),
        (MANUAL, AUTOMATIC, steering(compositionRevisionRef={"name": "older"}), "compositionRevisionRef"),
        (merged(OLD_CHANNEL, named("theirs")), no_channel, ours, "compositionRevisionSelector"),
        (merged(OLD_CHANNEL, MANUAL), no_channel, AUTOMATIC, "compositionRevisionSelector"),
    ]:
        made = existing(tenant, "SparkJob", was)
        assert refusal(tenant.user.patch, made, back) == "", was
        assert words in refusal(tenant.user.patch, made, further), was
        tenant.kube.delete(made)


def test_the_verb_use_admits_one_composition_for_a_new_composite(tenant):
    def says(name):
        return refusal(tenant.user.create, merged(composite(tenant), named(name)))

    def grant(name, namespace):
        rule = {"apiGroups": ["apiextensions.crossplane.io"], "resources": ["compositions"], "verbs": ["use"]}
        rbac.grant(tenant.kube, tenant.name, f"use-{name}", rule | {"resourceNames": [name]}, namespace)

    assert "the RBAC verb `use`" in says("here") and "the RBAC verb `use`" in says("everywhere")
    grant("elsewhere", "default")
    grant("here", tenant.name)
    grant("everywhere", None)
    wait_for("two Compositions to be admitted", lambda: not says("here") and not says("everywhere"))
    assert "the RBAC verb `use`" in says("elsewhere")
    assert "Only a new object" in refusal(tenant.user.patch, existing(tenant, "SparkJob"), named("here"))


def test_the_right_to_every_status_exempts_for_that_kind_alone(tenant):
    everywhere = user_with(tenant, "gitops", "emr-tenant")
    job, role = (merged(composite(tenant, kind), MANUAL) for kind in ("SparkJob", "SparkRole"))
    assert "to Manual" in refusal(everywhere.create, job)

    rule = {"apiGroups": ["emr.m.crossplane.io"], "resources": ["sparkjobs/status"], "verbs": ["update"]}
    rbac.grant(tenant.kube, "gitops", "job-status", rule)
    wait_for("the exemption", lambda: not refusal(everywhere.create, job))
    assert "to Manual" in refusal(everywhere.create, role)

    # This is how the garbage collector ends a deletion in the foreground.
    deleting = existing(tenant, "SparkRole", with_metadata(finalizers=["foregroundDeletion"]))
    assert refusal(tenant.kube.acting_as(GARBAGE_COLLECTOR).patch, deleting, with_metadata(finalizers=None)) == ""
    tenant.kube.acting_as(NAMESPACE_CONTROLLER).delete(deleting)


def test_the_tenants_role_reads_what_we_compose_and_writes_only_composites(tenant):
    rules = tenant.kube.get(manifest(rbac.RBAC, "ClusterRole", "emr-tenant"))["rules"]
    verbs = {
        f"{resource}.{group}": set(rule["verbs"])
        for rule in rules
        for group in rule["apiGroups"]
        for resource in rule["resources"]
    }
    reading = {"get", "list", "watch"}
    writing = reading | {"create", "update", "patch", "delete", "deletecollection"}
    read = dict.fromkeys(["events.", "events.events.k8s.io", *(kind.resource for kind in composed())], reading)
    assert verbs == read | {f"{xrd['names']['plural']}.{xrd['group']}": writing for xrd in XRDS.values()}

    for kind in composed():
        assert tenant.user.all(kind.api_version, kind.name, tenant.name) == []
        with pytest.raises(Refused, match="cannot list"):
            tenant.user.all(kind.api_version, kind.name, "default")


@pytest.mark.usefixtures("other_kinds")
def test_no_rolebinding_lets_a_team_write_managed_resources_or_provider_configs(tenant, owner):
    kube, label = tenant.kube, with_metadata(labels={"a": "b"})
    for kind in [*composed(), IAM_USER, PROVIDER_CONFIG, USAGE]:
        new = managed(tenant, kind)
        assert f"{NOT_THE_PLATFORM} write this {kind.name}" in refusal(owner.create, new)
        kube.create(new)
        assert NOT_THE_PLATFORM in refusal(owner.patch, new, label)
        assert NOT_THE_PLATFORM in refusal(owner.patch, new, {"status": {"conditions": []}}, "status")
        with pytest.raises(Refused, match=NOT_THE_PLATFORM):
            owner.delete(new)

        assert refusal(kube.acting_as(GARBAGE_COLLECTOR).patch, new, label) == ""
        for controller in (GARBAGE_COLLECTOR, NAMESPACE_CONTROLLER):
            assert kube.acting_as(controller).warning_on_delete(new) == ""
    assert refusal(owner.create, managed(tenant, QUEUE)) == ""
    every_role = kube.path(managed(tenant, ROLE)).rpartition("/")[0]
    with pytest.raises(Refused, match=NOT_THE_PLATFORM):
        kube.kubectl(f"--as={tenant.name}-owner", "delete", f"--raw={every_role}")

    # provider-emr has the rights that Crossplane gives any provider.
    run = managed(tenant, Kind(f"{provider_emr.NAMESPACED_GROUP}/v1alpha1", "JobRun"))
    assert refusal(tenant.stack.kube("provider-emr").patch, run, label) == ""
    assert refusal(tenant.stack.kube("provider-emr").patch, run, {"status": {"conditions": []}}, "status") == ""


def test_a_team_cannot_keep_a_managed_resource_with_a_usage(tenant, owner):
    def usage(of):
        spec = {"reason": "mine", "of": {"apiVersion": of.api_version, "kind": of.name, "resourceRef": {"name": "a"}}}
        metadata = {"namespace": tenant.name, "annotations": {PAUSED: "true"}}
        return manifest("protection.crossplane.io/v1beta1", "Usage", "keep", metadata=metadata, spec=spec)

    for kind in composed():
        assert f"{NOT_THE_PLATFORM} write this Usage" in refusal(owner.create, usage(kind))
        assert refusal(tenant.kube.create, usage(kind)) == ""
    own = owner.create(usage(QUEUE))
    assert NOT_THE_PLATFORM in refusal(owner.patch, own, {"spec": usage(ROLE)["spec"]})


def test_the_manuals_commands_exempt_a_team_in_one_namespace(tenant, owner, tmp_path):
    kube = tenant.kube
    rbac.bind(kube, f"{tenant.name}-owner", "cluster-admin", "default")
    (commands,) = pages.blocks("docs/reference/admission.md", "## Let a team write managed resources")
    ours = commands.replace("--group sales", "--user sales-owner").replace("sales", tenant.name)
    Shell(tmp_path, tenant.stack).run(ours)

    role = managed(tenant, ROLE)
    wait_for("the exemption", lambda: not refusal(owner.create, role))
    elsewhere = merged(role, with_metadata(namespace="default"))
    wait_for("the rights in the other namespace", lambda: "cannot create" not in refusal(owner.create, elsewhere))
    assert NOT_THE_PLATFORM in refusal(owner.create, elsewhere)
    assert "to Manual" in refusal(owner.create, merged(composite(tenant), MANUAL))


@pytest.mark.usefixtures("other_kinds")
def test_a_deleted_namespace_keeps_each_usage_until_its_resource_is_gone(tenant):
    kube, namespace = tenant.kube, tenant.namespace
    sweep = f"--raw={kube.path(managed(tenant, USAGE)).rpartition('/')[0]}"

    def tracked(kind, name):
        """A resource whose provider has yet to delete it, and its usage."""
        resource = kube.create(merged(managed(tenant, kind), with_metadata(name=name, finalizers=["acme.example/a"])))
        reference = {"apiVersion": kind.api_version, "kind": kind.name, "name": name, "controller": True}
        owned = with_metadata(name=name, ownerReferences=[reference | {"uid": resource["metadata"]["uid"]}])
        return resource, kube.create(merged(managed(tenant, USAGE), owned))

    early, swept = tracked(ROLE, "early")
    kube.kubectl("delete", sweep)
    assert kube.get(swept) is None

    # A sweep goes by name, and stops at the first refusal.
    queue, foreign = tracked(QUEUE, "a-queue")
    resources, usages = zip(*(tracked(kind, kind.name.lower()) for kind in of_upjet()), strict=True)
    kube.delete(namespace)
    wait_for("the namespace controller's sweep", lambda: "the provider needs this usage" in str(kube.get(namespace)))
    assert kube.get(foreign) is None
    for usage in usages:
        with pytest.raises(Refused, match="the provider needs this usage"):
            kube.acting_as(NAMESPACE_CONTROLLER).delete(usage)
        assert kube.acting_as(GARBAGE_COLLECTOR).warning_on_delete(usage) == ""

    for resource in [*resources, early, queue]:
        kube.patch(resource, with_metadata(finalizers=None))
    wait_for("the namespace to go", lambda: not kube.get(namespace))


def test_a_team_that_may_write_a_jobs_object_cannot_take_it_from_the_job(tenant, owner):
    brought = {"spec": {"resources": [{"name": "rules", "manifest": CONFIG_MAP}]}}
    job = composed_job(tenant, lambda written: tenant.create(merged(written, brought)))
    (reference,) = [each for each in job["spec"]["crossplane"]["resourceRefs"] if each["kind"] == "ConfigMap"]
    config_map = wait_for("the ConfigMap", lambda: tenant.kube.follow(reference, job))

    for patch in [
        with_metadata(annotations={RESOURCE_KEY: None}),
        with_metadata(annotations={RESOURCE_KEY: "role"}),
        with_metadata(annotations={"emr.fn.crossplane.io/applied": None}),
        with_metadata(labels={"crossplane.io/composite": None}),
    ]:
        assert "do not replace it" in refusal(owner.patch, config_map, patch)
    assert not refusal(owner.patch, config_map, {"data": {"theirs": "1"}})
    with pytest.raises(Refused, match="belongs to a job"):
        owner.delete(config_map)

    other = tenant.placed(manifest("v1", "ConfigMap", "other", metadata={"labels": {"crossplane.io/composite": "a"}}))
    owner.delete(owner.create(other))
    owner.delete(job)
    wait_for("the ConfigMap to go with its job", lambda: not tenant.kube.get(config_map))


def test_deleting_a_protected_cluster_warns(tenant):
    for is_protected, warns in [(None, True), (False, False)]:
        cluster = existing(tenant, "EMRCluster", {"spec": {"terminationProtection": is_protected}})
        assert ("running and billed" in tenant.user.warning_on_delete(cluster)) == warns
        tenant.kube.delete(cluster)


def user_with(tenant, user, role, namespace=None):
    rbac.bind(tenant.kube, user, role, namespace)
    client = tenant.kube.acting_as(user)
    wait_for(f"the rights of {user}", lambda: not refusal(client.create, composite(tenant)))
    return client


def refusal(request, *arguments):
    """Why a client's `create` or `patch` is refused. It is empty if it is not. Changes nothing."""
    try:
        request(*arguments, dry_run=True)
    except Refused as refused:
        return str(refused)
    return ""


def unless_in_conflict(command, *arguments):
    """Crossplane may write between kubectl's read and its write."""
    try:
        return command(*arguments)
    except Refused as refused:
        if "has been modified" not in str(refused):
            raise
        return None


def composite(tenant, kind="SparkJob"):
    """A job gets its role and bucket, and is never asked to run."""
    if kind == "SparkJob":
        return tenant.written(kind, "new", entryPoint=ENTRY_POINT, virtualClusterId=VIRTUAL_CLUSTER, run=0)
    return tenant.placed(merged(example(kind)[0], with_metadata(name="new")))


def existing(tenant, kind, fields=None):
    """A composite that an administrator made. It is paused, so that it stays as it is written."""
    paused = merged(composite(tenant, kind), with_metadata(name="existing", annotations={PAUSED: "true"}))
    return tenant.kube.create(merged(paused, fields or {}))


def composed_job(tenant, create):
    """Has `create` make a job. Returns the job once Crossplane has composed its resources."""
    tenant.allow(virtualClusterIds=[VIRTUAL_CLUSTER])
    job = composite(tenant)
    create(job)
    wait_for("the job's resources", lambda: is_true(tenant.kube.get(job), "Provisioned"))
    return tenant.kube.get(job)


def managed(tenant, kind):
    """It is paused, and has the least that the kind's real CRD requires."""
    parameters: Object = {} if kind.group.startswith("iam.") else {"region": REGION}
    spec = {"forProvider": parameters, "managementPolicies": ["Observe"]}
    if kind.name == "Stack":
        parameters["name"] = "mine"
    elif kind.name == "JobRun":
        parameters |= {
            "virtualClusterId": VIRTUAL_CLUSTER,
            "executionRoleArn": f"arn:aws:iam::{ACCOUNT}:role/report",
            "releaseLabel": RELEASE,
            "jobDriver": {"sparkSubmitJobDriver": {"entryPoint": ENTRY_POINT}},
        }
        del spec["managementPolicies"]
    elif kind.name == "ClusterWatch":
        parameters["clusterId"] = "j-2AXXXXXXGAPLF"
        del spec["managementPolicies"]
    metadata = {"namespace": tenant.name, "annotations": {PAUSED: "true"}}
    return manifest(kind.api_version, kind.name, "mine", metadata=metadata, spec=spec)
