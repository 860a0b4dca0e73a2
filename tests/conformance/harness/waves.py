"""Drives `crank render` from a new claim to a finished job, with providers.py reporting in between."""

from dataclasses import dataclass

from harness.aws import ACCOUNT
from harness.crank import Crank, Rendered
from harness.manifests import Object, composite_of, dig, merged
from harness.providers import MOST_WAVES, applied

NEXT_JOB_STATE = {None: "SUBMITTED", "SUBMITTED": "RUNNING"}


@dataclass
class Wave:
    """One reconcile: what the function was shown, and what came of it."""

    composite: Object
    observed: dict[str, Object]
    rendered: Rendered

    @property
    def job_state(self) -> str | None:
        state: str | None = dig(self.observed.get("job-run"), "status", "atProvider", "state")
        return state


def run_to_the_end(crank: Crank, claim: Object, data: Object | None = None) -> list[Wave]:
    return run_composite(crank, composite_of(claim), {}, data)


def run_composite(
    crank: Crank, composite: Object, observed: dict[str, Object], data: Object | None = None
) -> list[Wave]:
    """Every new resource is seen unready once before it is ready. The last wave changes nothing."""
    waves: list[Wave] = []
    while len(waves) < MOST_WAVES:
        rendered = crank.render(composite, observed.values(), data)
        waves.append(Wave(composite, observed, rendered))
        composite = {**composite, "status": rendered.status}
        observed = {key: _advance(desired, observed.get(key)) for key, desired in rendered.resources.items()}
        if (composite, observed) == (waves[-1].composite, waves[-1].observed):
            return waves
    raise AssertionError(f"not settled after {MOST_WAVES} waves")


def _advance(desired: Object, before: Object | None) -> Object:
    """The resource at the next reconcile. The CLI leaves a new one's name to the API server."""
    name = desired["metadata"].get("name") or f"{desired['metadata']['generateName']}b4n8q"
    named = merged(desired, {"metadata": {"name": name}})
    if before is None:
        return named
    state = NEXT_JOB_STATE.get(dig(before, "status", "atProvider", "state"), "COMPLETED")
    return applied(named, before, ACCOUNT, state)
