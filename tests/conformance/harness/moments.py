"""Objects as the real controllers left them in each state, and the file that keeps them.

The health checks and the alerts are judged on these recordings. A test fails when an XRD gains a kind or a phase
that they lack, or when the series are older than kube-state-metrics' configuration. To record them anew:

    RECORD=1 tests/conformance/run --full live/test_states.py live/test_package_health.py
    RECORD=1 tests/conformance/run --full live/test_kube_state_metrics.py
"""

import json
import os
from dataclasses import asdict, dataclass, field

from harness.claim import Claim
from harness.clock import now
from harness.manifests import PAUSED, Object, condition, dig, merged
from harness.paths import SUITE
from harness.waiting import wait_for

FOLDER = SUITE / "inputs/recorded/states"
# With this in the environment, the tests that make the recordings write them anew.
IS_RECORDING = bool(os.environ.get("RECORD"))


@dataclass
class Moment:
    """`objects` are a claim and its composite, or one object. `beside` has what was composed for them."""

    state: str
    objects: list[Object]
    beside: list[Object] = field(default_factory=list)
    # In seconds since the epoch.
    time: int = field(default_factory=lambda: int(now().timestamp()))

    def __post_init__(self) -> None:
        self.objects, self.beside = [*map(_trimmed, self.objects)], [*map(_trimmed, self.beside)]

    @property
    def name(self) -> str:
        """No other moment of a recording has it, and it can name an object."""
        return f"{self.objects[0]['kind'].lower()}-{self.state}"


def recorded() -> dict[str, Moment]:
    """Every moment, by the name of its recording and its own."""
    files = sorted(FOLDER.glob("*.jsonl"))
    found = [(file.stem, Moment(**json.loads(line))) for file in files for line in file.read_text().splitlines()]
    return {f"{recording}.{moment.name}": moment for recording, moment in found}


def keep(recording: str, moments: list[Moment]) -> None:
    """Writes the recording, if that is asked for."""
    if IS_RECORDING:
        lines = [json.dumps(asdict(each), sort_keys=True) for each in sorted(moments, key=lambda each: each.name)]
        FOLDER.mkdir(exist_ok=True)
        (FOLDER / f"{recording}.jsonl").write_text("\n".join(lines) + "\n")


def with_composite(claim: Claim) -> list[Object]:
    """An object that is its own composite is there once."""
    return list({each["kind"]: each for each in (claim.get(), claim.composite())}.values())


def moment_of(claim: Claim, state: str, phase: str | None = None, **conditions: str) -> Moment:
    """Waits until the claim and its composite have that phase, and each condition that status, reason or text.

    Crossplane writes a status and its conditions apart, so the two must also stand still over a reconcile.
    """

    def fits(obj: Object) -> bool:
        found = {kind: [*map(str, condition(obj, kind).values())] for kind in conditions}
        has_conditions = all(any(text in it for it in found[kind]) for kind, text in conditions.items())
        return has_conditions and phase in (None, dig(obj, "status", "phase"))

    def outline(objects: list[Object]) -> list[object]:
        kinds = ("Ready", "Synced", "Valid", "Provisioned", "Succeeded", "Applied")
        return [(dig(it, "status", "phase"), [condition(it, kind).get("reason") for kind in kinds]) for it in objects]

    def settled() -> list[Object] | None:
        if not all(map(fits, before := with_composite(claim))):
            return None
        for _ in range(2):
            claim.reconcile()
        after = with_composite(claim)
        is_seen = all(_is_seen(it) and dig(it, "status", "phase") == dig(after[-1], "status", "phase") for it in after)
        is_copied = len({condition(it, "Provisioned").get("message") for it in after}) == 1
        is_alike = len({condition(it, "Ready").get("status") == "True" for it in after}) == 1
        is_still = outline(after) == outline(before) and all(map(fits, after))
        return after if is_seen and is_copied and is_alike and is_still else None

    return Moment(state, wait_for(f"{claim.name} to be {state}", settled))


def _is_seen(obj: Object) -> bool:
    generation = obj["metadata"]["generation"]
    return bool(condition(obj, "Synced").get("observedGeneration", generation) == generation)


def _trimmed(obj: Object) -> Object:
    """Without the bulk that neither a health check nor a metric reads."""
    annotations = dict.fromkeys(set(dig(obj, "metadata", "annotations") or ()) - {PAUSED})
    metadata = {"managedFields": None, "resourceVersion": None} | ({"annotations": annotations} if annotations else {})
    return merged(obj, {"metadata": metadata, "spec": {"resourceRefs": None, "crossplane": None}})
