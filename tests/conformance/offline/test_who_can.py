"""`who-can` names the roles that iam-simulate allows, and the namespaces whose claims `plan` accepts.

`run offline/test_who_can.py -rP` prints how many roles and questions each test had.

`Deny`, conditions and boundaries are not generated.
"""

import json
import re
from fnmatch import fnmatchcase
from random import Random

import pytest

from harness.allow_list import SERVICE_POLICY
from harness.audit import invited_by
from harness.composites import ACCOUNT, Member
from harness.every_kind import DATA_WAYS, plain
from harness.exports import Cluster, claim_name
from harness.iam import Evaluator
from harness.layouts import ORDINARY, SITES, Layout, provider_configs
from harness.manifests import EXTERNAL_NAME, annotation, condition, dig, parse
from harness.planned import listed, plan, settings_file
from harness.questions import Question, allowed_of, both_ways, simulated
from harness.tenants import OTHER_ACCOUNT, REGION, VALUES, take

CATALOGS = [(ACCOUNT, REGION), (OTHER_ACCOUNT, REGION)]
RESOURCES = [
    *VALUES["s3"],
    *(f"s3://{each}/" for each in ("hr-payroll", "secrets", "presales-orders", "sales-order", "lake/order")),
    *("s3://lake/orders/2026/a.parquet", "s3://lake/orders.csv", "s3://sales-orders/job.py", "s3://lake/a.jar"),
    *VALUES["kmsKeyArns"],
    *VALUES["readSecretArns"],
    *(f"glue:{each}" for each in [*VALUES["glueDatabases"], f"{ACCOUNT}:orders", "order", "default"]),
]
SOME = [
    *("s3://lake/", "s3://lake/orders/", "s3://lake/order/", "s3://sales-orders/", "s3://lake/orders/2026/a.parquet"),
    *(VALUES["kmsKeyArns"][0], VALUES["readSecretArns"][0], "glue:orders", f"glue:{OTHER_ACCOUNT}:orders"),
]


def seeds(count):
    """The first always runs, and is smaller. The seeds take turns at the AWS providers."""
    return pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.full) for n in range(1, count))])


def family(seed):
    return ["Contrib", "Upjet"][seed % 2]


@pytest.fixture
def evaluator():
    evaluator = Evaluator()
    yield evaluator
    evaluator.close()


def roles_in(export):
    return Member({}, {str(number): each for number, each in enumerate(export)}).roles()


def owners_in(export):
    """By a role's name, the namespace and name of the claim that it was made for."""
    owners = {}
    for role in (each for each in export if each["kind"] == "Role"):
        labels = role["metadata"]["labels"]
        namespace = role["metadata"].get("namespace") or labels["crossplane.io/claim-namespace"]
        name = labels.get("crossplane.io/claim-name") or labels["crossplane.io/composite"]
        owners[annotation(role, EXTERNAL_NAME)] = namespace, name
    return owners


def extents(answer):
    found = {each["role"]: each["extent"] for each in answer["can"]}
    assert len(found) == len(answer["can"]), "a role is listed twice"
    return found


def disagreements(answers, expected):
    """Each is a question, a role, what `who-can` says, and what iam-simulate says."""
    return [
        (question, role, said.get(role), judged.get(role))
        for question, judged in expected.items()
        for said in [extents(answers[question])]
        for role in sorted(said.keys() | judged.keys())
        if said.get(role) != judged.get(role)
    ]


def without_hashes(by_question):
    """The hash in a derived name is not known until the composite has a uid."""
    return {each: json.loads(re.sub(r"-[0-9a-f]{12}\b", "", json.dumps(it))) for each, it in by_question.items()}


def old_layout(inputs):
    """Two recorded claims, of which one has its script in a bucket that the generated claims use too."""
    running, completed = (inputs.recording(each).read_text() for each in ("running", "completed"))
    return [*parse(running.replace("sales-code", "sales-orders")), *parse(completed)]


@seeds(4)
def test_it_agrees_with_the_evaluator_on_an_export(seed, evaluator, inputs):
    random = Random(seed)
    cluster = Cluster(random, family(seed), claims_of_each_kind=6 if seed else 2)
    old = old_layout(inputs)
    export = [*cluster.export(), *old]
    random.shuffle(export)
    roles, owners = roles_in(export), owners_in(export)
    buckets = [annotation(each, EXTERNAL_NAME) for each in [*old, *export] if each["kind"] == "Bucket"]
    questions = both_ways([*(RESOURCES if seed else SOME), *(f"s3://{each}/" for each in buckets[: 6 if seed else 3])])
    observed = f"--observed={listed(export)}"

    answers = {each: each.ask(observed) for each in questions}

    assert disagreements(answers, simulated(evaluator, roles, questions, CATALOGS)) == []
    listings = [(question, each) for question, answer in answers.items() for each in answer["can"]]
    print(f"{len(roles)} roles, {len(questions)} questions, {len(listings)} times a role can")
    documents = {role.name: json.dumps(role.policies) for role in roles}
    for _, each in listings:
        assert (each["namespace"], each["name"]) == owners.get(each["role"], (each["namespace"], each["name"]))
        assert each["through"] and all(json.dumps(it) in documents[each["role"]] for it in each["through"])

    # They do not agree for want of anything to say.
    able = {(each["namespace"], each["name"]) for _, each in listings}
    held = [each for each in cluster.members if condition(each.composite, "Valid").get("status") == "False"]
    assert len(able & {(each.namespace, claim_name(each)) for each in held}) >= 5
    assert able >= set(owners_in(old).values())
    assert {question.service for question, _ in listings} == {"s3", "kms", "secretsmanager", "glue"}
    assert {each["extent"] for _, each in listings} == {"all", "part"}

    orders = answers[Question("write", "s3://lake/orders/")]
    users = {each["name"]: json.dumps(each["usedBy"]) for each in orders["can"] if each.get("usedBy")}
    lenders = {
        claim_name(each): cluster.borrowers[each.name] for each in cluster.members if each.name in cluster.borrowers
    }
    assert users.keys() == lenders.keys()
    assert all(claim_name(job) in users[lender] for lender, job in lenders.items())

    unknown = {(each["namespace"], each["name"]) for each in orders["unknown"]}
    assert unknown == {(each.namespace, claim_name(each)) for each in cluster.members if is_opaque(each, evaluator)}


def is_opaque(member, evaluator):
    """Whether it has rights that no policy in the export shows. Every cluster has AWS's policy for EMR itself."""
    spec = member.composite["spec"]
    if "roleArn" in spec or dig(spec, "roles", "serviceRoleArn"):
        return True
    for role in member.roles():
        assumptions = [each for each in invited_by(role) if each.action == "sts:AssumeRole"]
        if set(role.others) - {SERVICE_POLICY} or allowed_of(evaluator, role, assumptions):
            return True
    return False


@pytest.mark.full
@pytest.mark.parametrize(
    ("action", "resource"),
    [
        ("s3:Get*", "arn:aws:s3:::sales-*"),
        ("S3:putobject", "arn:aws:s3:::lake/*/2026/*"),
        ("s3:*Object", "arn:aws:s3:::*-orders/20??/*"),
        ("glue:*", "arn:aws:glue:*:*:table/orders*/*"),
        ("secretsmanager:*", "arn:aws:secretsmanager:*:*:secret:sales/*"),
        ("*", "*"),
    ],
)
def test_it_reads_a_policy_that_was_edited_by_hand(evaluator, inputs, action, resource):
    export = parse(inputs.recording("running").read_text())
    policy = next(each for each in export if each["kind"] == "Policy")
    statement = {"Effect": "Allow", "Action": action, "Resource": resource}
    policy["spec"]["forProvider"]["document"] = json.dumps({"Version": "2012-10-17", "Statement": [statement]})
    questions = both_ways(RESOURCES)
    observed = f"--observed={listed(export)}"

    answers = {each: each.ask(observed) for each in questions}

    # In IAM a `*` also matches slashes, so a pattern for buckets' names can match a key in any bucket.
    keys = ["2026/a", "a/2026/a", "a-orders/2026/a"]
    expected = simulated(evaluator, roles_in(export), questions, CATALOGS, inner_keys=keys)
    assert disagreements(answers, expected) == []
    assert any(expected.values())


def question_for(place, access):
    """None if the command takes no such place. In S3 it is about an object, which has no parts."""
    match place.list:
        case "s3":
            return Question(access, place.value + "a.csv" * place.value.endswith("/"))
        case "glueDatabases":
            return Question(access, f"glue:{SITES[place.provider_config][0]}:{place.value}")
        case "kmsKeyArns" | "readSecretArns":
            return Question(access, place.value)
    return None


@seeds(2)
def test_it_agrees_with_the_evaluator_on_claims_in_two_accounts(seed, evaluator):
    random = Random(seed)
    layout = Layout(random, family(seed))
    places = [(it, place) for it in ORDINARY for place in layout.places(it) if question_for(place, "read")]
    members, questions = [], []
    for number, (namespace, place) in enumerate(random.sample(places, 40 if seed else 12)):
        way = random.choice([way for way in DATA_WAYS if way.list == place.list and way.field.startswith("access.")])
        config = place.provider_config
        members.append(plain(way.kind, namespace, f"claim-{number}", config, SITES[config][1]))
        take(members[-1], way, place.value)
        questions += [question_for(place, access) for access in ("read", "write")]
    plan(members, layout.data)
    arguments = listed(each.composite for each in members), f"--settings={settings_file(layout.data)}"

    answers = {each: each.ask(*arguments) for each in dict.fromkeys(questions)}

    roles = [role for member in members for role in member.roles()]
    expected = simulated(evaluator, roles, list(answers), list(SITES.values()))
    assert disagreements(without_hashes(answers), without_hashes(expected)) == []
    assert sum(map(bool, expected.values())) >= len(members) // 2


def asking(question, namespace, provider_config, name):
    """A job that asks for just that, or None if no claim can."""
    job = plain("spark job", namespace, name, provider_config)
    spec, value, is_write = job.composite["spec"], question.resource, question.access == "write"
    match question.service:
        case "s3":
            spec["access"] = {question.access: [value]}
        case "glue":
            spec["access"] = {"glue": {question.access: [value.removeprefix("glue:")]}}
        case "kms" if is_write:
            spec["configurationOverrides"] = {"monitoringConfiguration": {"managedLogs": {"encryptionKeyArn": value}}}
        case "kms":
            spec["access"] = {"kmsKeyArns": [value]}
        case "secretsmanager" if not is_write:
            spec["access"] = {"secretArns": [value]}
        case _:
            return None
    return job


@seeds(5)
def test_a_namespace_could_ask_if_plan_has_nothing_against_it(seed):
    random = Random(seed)
    layout = Layout(random, family(seed))
    places = [place for _, place in layout.rivalries] + layout.places("maps-us") + layout.places("risk")
    questions = list(dict.fromkeys(filter(None, (question_for(it, how) for it in places for how in ("read", "write")))))
    questions = random.sample(questions, 40 if seed else 10)
    settings = f"--settings={settings_file(layout.data)}"
    claims = listed([plain("spark role", "sales", "etl").composite])
    could_ask = {each: each.ask(claims, settings)["couldAsk"] for each in questions}
    pairs = [(question, namespace) for question in questions for namespace in layout.namespaces]
    named = {(question, it) for question, it in pairs if any(fnmatchcase(it, each) for each in could_ask[question])}
    # Of the rest, those whose name is in the resource have the best chance. Two others stand for any namespace.
    tried = [pair for pair in pairs if pair in named or pair[1] in pair[0].resource or pair[1] in ("risk", "maps-us")]
    jobs: list[tuple[Question, Member]] = []
    for question, namespace in tried:
        for config in provider_configs(namespace):
            if job := asking(question, namespace, config, f"claim-{len(jobs)}"):
                jobs.append((question, job))

    blocking = plan([job for _, job in jobs], layout.data)

    def is_refused(job):
        """A job can also be held because its namespace has no place for logs."""
        return any(
            each["field"].startswith(("spec.access", "spec.configurationOverrides")) for each in blocking[job.name]
        )

    accepted = {(question, job.namespace) for question, job in jobs if not is_refused(job)}
    assert named == accepted
    assert len(accepted) >= 5 and len(tried) - len(accepted) >= 5
    print(f"{len(questions)} questions, {len(tried)} namespaces tried, {len(accepted)} accepted")
