"""Losing a claim's objects while AWS keeps its resources, and restoring them as Velero would."""

from dataclasses import dataclass
from functools import partial

from harness.claim import Claim
from harness.kube import Kube, Refused
from harness.manifests import PAUSED, Object, condition, merged
from harness.waiting import wait_for


@dataclass
class Backup:
    """Objects as a restore creates them: no status, uid, owners or field managers."""

    claim: Object
    composite: Object
    children: dict[str, Object]


def back_up(claim: Claim) -> Backup:
    children = {key: _restorable(child) for key, child in claim.children().items()}
    return Backup(_restorable(claim.get()), _restorable(claim.composite()), children)


def pause(kube: Kube, obj: Object) -> None:
    kube.patch(obj, {"metadata": {"annotations": {PAUSED: "true"}}})
    wait_for(f"{obj['kind']} to pause", partial(_is_paused, kube, obj))


def lose(kube: Kube, backup: Backup) -> None:
    """Removes the objects without letting any controller clean up after them."""
    objects = [backup.claim, backup.composite, *backup.children.values()]
    for obj in objects:
        pause(kube, obj)
    for obj in reversed(objects):
        kube.patch(obj, {"metadata": {"finalizers": None}})
        kube.delete(obj)


def restore(kube: Kube, obj: Object) -> None:
    """Like Velero, it leaves alone an object that is there already."""
    try:
        kube.create(obj)
    except Refused as refusal:
        if "already exists" not in str(refusal):
            raise


def resume(kube: Kube, obj: Object) -> None:
    kube.patch(obj, {"metadata": {"annotations": {PAUSED: None}}})


def _is_paused(kube: Kube, obj: Object) -> bool:
    return condition(kube.get(obj), "Synced").get("reason") == "ReconcilePaused"


def _restorable(obj: Object) -> Object:
    kept = ("name", "namespace", "labels", "annotations")
    dropped = {key: None for key in obj["metadata"] if key not in kept}
    return merged(obj, {"status": None, "metadata": dropped})
