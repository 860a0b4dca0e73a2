"""Generated claims of every kind reach no more than their namespace's entries, in iam-simulate's judgement.

`run offline/test_safe_defaults.py -rP` prints how many claims, roles and requests each test had.

The roles are judged with only `defaults` and the network lists, under generated lists, and after those are
tightened. Under `unrestricted` the judge must find each way to data open. The old layout, Kerberos and existing
instance profiles are not generated.
"""

from random import Random

import pytest

from harness.allow_list import SAMPLES, SERVICE_POLICY, AllowList, Request
from harness.audit import PROBES, Auditor, unlisted_uses
from harness.composites import Member, RenderedComposites
from harness.iam import Evaluator
from harness.manifests import Object, is_true
from harness.tenants import COMMISSIONS, DEFAULTS, KINDS, NAMESPACES, NETWORKS, WAYS, Tenants, allow_list, tightened

REFUSALS = {"not-allowed", "role-not-allowed", "secret-not-allowed"}
# The lists that `unrestricted` does not lift.
CLOSED = {"namespaces": ["*"]} | dict.fromkeys(["roleArns", "assumeRoleArns"], ["*", f"*{COMMISSIONS}"])


def seeds(count):
    """The first always runs. The others take turns at the AWS providers, and put more of PROBES to each role."""
    return pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.full) for n in range(1, count))])


class Platform:
    """A control plane on which each namespace has a virtual cluster, and hr the job `sales-commissions`."""

    def __init__(self, seed, evaluator):
        self.random = Random(seed)
        self.composites = RenderedComposites()
        self.auditor = Auditor(evaluator, probes=len(PROBES) // 4 if seed else 8)
        self.family = ["Contrib", "Upjet"][seed % 2]

    def open(self, entries):
        tenants = Tenants(self.random, entries)
        self.apply([tenants.plain("virtual cluster", each) for each in NAMESPACES], entries)
        commissions = tenants.plain("job", "hr", "sales-commissions")
        self.apply([commissions], entries)
        assert commissions.composite["status"]["bucketName"] == COMMISSIONS
        return tenants

    def apply(self, members, entries, **guardrails):
        providers = {"aws": self.family, "jobs": "EMR"}
        data = {"defaults": DEFAULTS, "providers": providers, "guardrails": {"allow": entries} | guardrails}
        self.composites.apply(members, data)
        assert self.composites.blocking <= REFUSALS, "a generated claim has a mistake of another sort"

    def admit(self, tenants, entries):
        """A claim for each way that the entries leave open, each with its kind. All must be accepted."""
        ways = [way for way in WAYS if way.kind != "virtual cluster"]
        innocent = [(way.kind, member) for way in ways if (member := tenants.innocent(way))]
        innocent += [(kind, tenants.plain(kind, "sales")) for kind in ("irsa", "role only", "bucket")]
        self.apply([member for _, member in innocent], entries)
        assert [member.composite for _, member in innocent if not is_true(member.composite, "Ready")] == []
        return innocent

    @property
    def existing(self) -> list[Member]:
        return [member for member in self.composites.members.values() if member.resources]

    def reach(self):
        return self.auditor.reach(self.existing)

    def unlisted_uses(self, entries):
        return {member.name: uses for member in self.existing if (uses := unlisted_uses(member, entries))}


@pytest.fixture
def platform(seed):
    evaluator = Evaluator()
    platform = Platform(seed, evaluator)
    yield platform
    evaluator.close()
    verdicts = platform.auditor.verdicts.values()
    print(
        f"{len(platform.composites.members)} claims, {len(platform.existing)} with resources,",
        f"{platform.auditor.roles} roles, {len(verdicts)} requests, {sum(verdicts)} allowed",
    )


def beyond(reach, entries):
    return sorted((each for each in reach if not each.is_within(entries)), key=str)


def requests(reach):
    return [each.what for each in reach if isinstance(each.what, Request)]


def is_own_or_a_sample(reach):
    """Says without AllowList what a claim with no entry may have."""
    if isinstance(reach.what, str):
        return (reach.role, reach.what) == (f"{reach.own}-service", SERVICE_POLICY)
    if reach.what.action == "iam:PassRole":
        return reach.what.resource.endswith(f":role/{reach.own}-instance")
    bucket = reach.what.resource.removeprefix("arn:aws:s3:::").partition("/")[0]
    return bucket == reach.own or (bucket in SAMPLES and not reach.what.writes)


def overreach(platform, tenants, innocent, entries):
    """Tries each way with a new claim, and with an edit to one that exists."""
    edited = []
    for kind, member in innocent:
        tenants.overreach(member, platform.random.choice([way for way in WAYS if way.kind == kind]))
        edited.append(member)
    platform.apply([*edited, *map(tenants.greedy, WAYS)], entries)


@seeds(4)
def test_with_only_defaults_and_networks_a_role_reaches_its_own_bucket_and_the_samples(platform):
    entries = [NETWORKS]
    tenants = platform.open(entries)
    innocent = platform.admit(tenants, entries)
    overreach(platform, tenants, innocent, entries)

    reach = platform.reach()

    assert [each for each in reach if not is_own_or_a_sample(each)] == []
    assert (beyond(reach, entries), platform.unlisted_uses(entries)) == ([], {})
    # A write policy can only be for someone else's bucket.
    assert {kind for kind, _ in innocent} == KINDS.keys() - {"write policy", "virtual cluster"}
    writers = {each.claim for each in reach if each.what[0] == "s3:PutObject"}
    assert writers >= {member.name for kind, member in innocent if kind in ("job", "cluster")}
    assert len(writers) >= 15
    assert any("elasticmapreduce" in each.resource for each in requests(reach))


@seeds(12)
def test_a_role_reaches_no_more_than_its_entries_nor_once_they_are_tightened(platform):
    entries = allow_list(platform.random)
    tenants = platform.open(entries)
    innocent = platform.admit(tenants, entries)
    granted = platform.reach()
    assert {kind for kind, _ in innocent} == KINDS.keys() - {"virtual cluster"}
    by_entry = requests(each for each in granted if not is_own_or_a_sample(each))
    services = {each.action.partition(":")[0] for each in by_entry}
    assert services == {"s3", "kms", "glue", "logs", "secretsmanager", "sts", "iam"}
    assert sum(each.writes for each in by_entry) >= 100
    assert beyond(granted, entries) == []

    overreach(platform, tenants, innocent, entries)
    before = platform.reach()
    assert (beyond(before, entries), platform.unlisted_uses(entries)) == ([], {})

    tighter = tightened(platform.random, entries)
    assert len(beyond(before, tighter)) >= 20
    assert any(member.of_kind("JobRun") for member in platform.existing)
    running = runs_and_stacks(platform)
    platform.apply(platform.existing, tighter)
    after = platform.reach()

    assert beyond(after, tighter) == []
    assert [each for each in whole_grants(before - after) if each.is_within(tighter)] == []
    assert runs_and_stacks(platform) == running


def whole_grants(lost):
    """Leaves out what went as part of more: a probe inside a folder, and decrypting with a cluster's disk key."""
    disks = {(each.role, each.what[1]) for each in lost if each.what[0] == "kms:CreateGrant"}
    in_folders = {each for each in PROBES if each.action.startswith("s3:")}
    return [each for each in lost if each.what not in in_folders and (each.role, each.what[1]) not in disks]


def runs_and_stacks(platform):
    resources = (each for member in platform.existing for kind in ("JobRun", "Stack") for each in member.of_kind(kind))
    return {each["metadata"]["name"] for each in resources}


@seeds(4)
def test_under_unrestricted_every_way_is_caught_and_an_empty_list_then_revokes_it(platform):
    """So the tests above can fail, and none of their greedy claims asks for something that nobody could have."""
    entries = [NETWORKS]
    tenants = platform.open(entries)
    greedy = {way: tenants.greedy(way) for way in WAYS}
    # A second virtual cluster would hold the namespace's jobs.
    for wanted in (False, True):
        members = [member for way, member in greedy.items() if (way.kind == "virtual cluster") == wanted]
        platform.apply(members, [CLOSED], unrestricted=True)
    reach = platform.reach()

    caught = {each.claim for each in beyond(reach, entries)} | platform.unlisted_uses(entries).keys()
    assert [str(way) for way, member in greedy.items() if (member.name in caught) == way.is_inert] == []
    assert beyond(reach, entries) == sorted((each for each in reach if not is_own_or_a_sample(each)), key=str)

    platform.apply(platform.existing, [])

    assert platform.reach() == set(filter(is_own_or_a_sample, reach))


SALES: Object = {"namespaces": ["sales"], "mode": "ReadOnly"}


@pytest.mark.parametrize(
    ("pattern", "inside", "outside"),
    [
        ("s3://sales-*", "sales-orders/2026/a", "presales-orders/a"),
        ("s3://sales-*", "sales-logs-111122223333/a", "sales-commissions-x7k2p-b77a064776aa/a"),
        ("s3://lake/orders/", "lake/orders/2026/a", "lake/orders-private/a"),
        ("s3://*-data/", "hr-data/a", "secrets/my-data/a"),
    ],
)
def test_the_oracle_reads_patterns_as_the_manual_does(pattern, inside, outside):
    def permits(action, place, namespace="sales", **entry):
        allowed = AllowList([SALES | {"s3": [pattern]} | entry], namespace)
        return allowed.permits("etl", Request(action, f"arn:aws:s3:::{place}"))

    assert permits("s3:GetObject", inside) and permits("s3:PutObject", inside, mode="ReadWrite")
    assert not permits("s3:GetObject", outside)
    assert not permits("s3:GetObject", inside, "sales-eu")
    assert not permits("s3:PutObject", inside)
    assert not permits("s3:PutObjectAcl", inside, mode="ReadWrite")
