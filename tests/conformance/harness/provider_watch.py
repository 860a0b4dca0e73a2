"""A ClusterWatch of provider-emr, of either scope."""

from harness.manifests import Object, dig
from harness.provider_resource import Resource

# A namespaced ClusterWatch reports only a cluster that has its namespace in this tag.
NAMESPACE_TAG = "emr.crossplane.io/namespace"


class ClusterWatch(Resource):
    def wait_for_state(self, state: str) -> Object:
        """Returns `status.atProvider`."""
        found = self.wait_until(f"to be {state}", lambda now: dig(now, "status", "atProvider", "state") == state)
        return dict(found["status"]["atProvider"])

    def wait_for_steps(self, states: dict[str, str]) -> dict[str, Object]:
        """Waits until its steps have just those states. Both those and the result are by ID."""
        found = self.wait_until(
            f"to have the steps {states}", lambda now: {key: it["state"] for key, it in _steps(now).items()} == states
        )
        return _steps(found)


def _steps(watch: Object) -> dict[str, Object]:
    return {step["id"]: step for step in dig(watch, "status", "atProvider", "steps") or []}
