"""Judges the calls that the providers made by the policies that `function-emr iam` prints for their settings.

conftest.py does this once, when a run has ended, for every stack of that run.

A call that is denied, or that has no known action and resource, fails the run. A test names another function's
resources with `note_foreign`, and says that it has migrated claims with `note_migrated_claims`. Calls on those
foreign resources are left out. So are `sts:AssumeRole`, and the calls for an earlier release before an upgrade. The
tests of provider-emr alone have no settings, so they are judged as if any role, and a subnet, were listed.

Three things rest on documents alone:

- Upjet's calls are those of our stand-in. The other actions in its policy come from what Terraform's AWS provider
  calls, and from CloudFormation's schemas for EMR.
- What EMR does with the caller's rights comes from AWS's Service Authorization Reference. `eks:CreateAccessEntry` is
  not listed there, and is inferred.
- That IAM judges a look at a missing role without its path is modelled, and was not seen on AWS.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from harness import provider_policies, settings_history
from harness.aws import Call, call_log
from harness.call_requests import Translator, Unmapped
from harness.iam import verdicts
from harness.manifests import Object
from harness.provider_policies import CONTRIB, EMR, UPJET, Request
from harness.settings_history import Version

# How each User-Agent begins. Spark, Airflow and the tests themselves are not judged.
_AGENTS: dict[str, str | None] = {"aws-sdk-go": CONTRIB, "aws-sdk-rust": EMR, "upjet-stand-in": UPJET}
_AGENTS |= dict.fromkeys(["aws-cli", "Boto3", "Hadoop"])
# A stack without settings has only the JobRuns and ClusterWatches that a test wrote, with roles of its own choice.
_ANY_ENTRY = {"namespaces": ["*"], "executionRoleArns": ["arn:aws:iam::*:role/*"], "subnetIds": ["subnet-0a1b2c3d"]}
_ANY_ROLE: Object = {"guardrails": {"allow": [_ANY_ENTRY]}}
# What differs between two claims or two jobs: the stem and the digits of a derived name, and EMR's IDs.
_DERIVED_NAME = re.compile(r"(?<=[/:])[a-z0-9-]+-[0-9a-f]{12}\b")
_EMR_ID = re.compile(r"(virtualclusters|jobruns|:cluster)/[\w-]+")


@dataclass(frozen=True)
class Caller:
    """One access key's calls, oldest first."""

    name: str
    calls: list[Call]
    settings: list[Version]
    has_migrated_claims: bool = False
    # The names of the roles, policies and buckets that other functions composed.
    foreign: frozenset[str] = frozenset()


@dataclass
class Judgement:
    # How many calls each provider made.
    calls: Counter[str] = field(default_factory=Counter)
    simulations: int = 0
    # One line for each request that is not allowed, and for each call that could not be judged.
    faults: set[str] = field(default_factory=set)


def callers(stack_folder: Path, pattern: str = "*") -> Iterator[Caller]:
    """Those whose names match. A scenario's settings are the EnvironmentConfig of its name, or else the stack's."""
    versions = settings_history.versions(log) if (log := stack_folder / "audit.jsonl").exists() else []
    for file in sorted(stack_folder.glob(f"aws/{pattern}.jsonl")):
        own, shared = ([each for each in versions if each.name == name] for name in (file.stem, "function-emr"))
        foreign, upgrade = file.with_suffix(".foreign"), file.with_suffix(".upgrade")
        yield Caller(
            file.stem,
            call_log(file).entries()[int(upgrade.read_text()) if upgrade.exists() else 0 :],
            own or shared or [Version("", 0, _ANY_ROLE)],
            file.with_suffix(".migrated").exists(),
            frozenset(foreign.read_text().split() if foreign.exists() else ()),
        )


def judge(every: list[Caller]) -> Judgement:
    """Requests that differ only in a derived name or an ID are simulated once for each policy."""
    judgement = Judgement()
    questions = {question for caller in every for question in _questions(caller, judgement)}
    simulations = {
        (policy, _shape(each.request), each.account): each.request for each in questions for policy in each.policies
    }
    asked = [request.by(json.loads(policy), account) for (policy, _, account), request in simulations.items()]
    found = dict(zip(simulations, verdicts(asked) if asked else [], strict=True))
    judgement.simulations = len(asked)
    for each in questions:
        answers = {found[policy, _shape(each.request), each.account] for policy in each.policies}
        if "Allowed" not in answers:
            said = ", ".join(sorted(answers)) or "`iam` refuses the settings"
            judgement.faults.add(f"{each.who}: {each.request}: {said}")
    return judgement


@dataclass(frozen=True)
class _Question:
    who: str
    account: str
    request: Request
    # As JSON. One of them must allow it.
    policies: frozenset[str]


def _questions(caller: Caller, judgement: Judgement) -> Iterator[_Question]:
    translator, history = Translator(), _History(caller)
    for call in caller.calls:
        providers = [provider for start, provider in _AGENTS.items() if call.agent.startswith(start)]
        if not providers:
            judgement.faults.add(f"{caller.name}: no provider has the User-Agent `{call.agent}`")
            continue
        (provider,) = providers
        # The stand-in makes this call only to refuse a deletion as IAM would.
        if not provider or (provider, call.action) == (UPJET, "ListEntitiesForPolicy"):
            continue
        who = f"{caller.name}, {provider}"
        try:
            requests = translator.requests(call)
        except Unmapped:
            judgement.faults.add(f"{who}: {call.service} {call.action} {call.path} has no known action and resource")
            continue
        if requests and re.split("[/:]", requests[0].resource)[-1] in caller.foreign:
            continue
        judgement.calls[provider] += 1
        for request in requests:
            yield _Question(who, call.account, request, history.policies(provider, call.time))


class _History:
    """The policies of a caller's settings, as those changed.

    A provider may act on a resource after the settings that made it are gone. So a call is judged
    by each version that was in force between the caller's first call and itself. Invalid settings
    have no policies and leave the earlier ones in force, and calls that precede all settings get the first.
    """

    def __init__(self, caller: Caller) -> None:
        first, last = (caller.calls[0].time, caller.calls[-1].time) if caller.calls else (0, 0)

        def valid(versions: list[Version]) -> Iterator[tuple[float, dict[str, str]]]:
            for each in versions:
                if policies := _policies(json.dumps(each.data, sort_keys=True), _flags(caller, each.data)):
                    yield each.time, policies

        earlier = [each for each in reversed(caller.settings) if each.time <= first]
        later = [each for each in caller.settings if each.time > first]
        self._first = next(valid(earlier + later), (0, {}))[1]
        self._later = list(valid([each for each in later if each.time <= last]))

    def policies(self, provider: str, time: float) -> frozenset[str]:
        in_force = [self._first, *(policies for since, policies in self._later if since <= time)]
        return frozenset(each[provider] for each in in_force if each)


def _flags(caller: Caller, data: Object) -> tuple[str, ...]:
    """A scenario's provider config has the scenario's name."""
    is_target = any(each.get("providerConfigName") == caller.name for each in data.get("targets", []))
    return ("--migrated",) * caller.has_migrated_claims + (f"--provider-config={caller.name}",) * is_target


@cache
def _policies(data: str, flags: tuple[str, ...]) -> dict[str, str]:
    """Each provider's as JSON, or none if the settings are invalid."""
    done = provider_policies.run(json.loads(data), *flags)
    return {} if done.returncode else {name: json.dumps(each) for name, each in json.loads(done.stdout).items()}


def _shape(request: Request) -> str:
    return _EMR_ID.sub(r"\1/ID", _DERIVED_NAME.sub("BASE", repr(request)))
