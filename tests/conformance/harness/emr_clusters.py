"""The clusters and steps of EMR on EC2. moto's steps never end, and it gives no reasons.

Each request and answer must fit botocore's model. Nothing moves until a test orders it.

It serves DescribeCluster, ListSteps and TerminateJobFlows. It lists 50 steps a page, and can enforce AWS's quotas.

botocore's model does not give EMR's messages. Those for an idle cluster and for an unknown ID follow users' reports,
and the others are assumed. It is also assumed that a cluster which idles out has the code `USER_REQUEST`, and that a
filtered listing has the newest step first.
"""

from dataclasses import dataclass, field

from harness import emr_model
from harness.emr_jobs import EmrError, Json

SERVICE = "elasticmapreduce"
ACTIVE_STEP = ("PENDING", "CANCEL_PENDING", "RUNNING")
ENDED = ("TERMINATED", "TERMINATED_WITH_ERRORS")
PAGE_SIZE = 50
BY_HAND = {"Code": "USER_REQUEST", "Message": "Terminated by user request"}


@dataclass
class Cluster:
    # As DescribeCluster gives it.
    described: Json
    # As ListSteps gives them, by ID and oldest first.
    steps: dict[str, Json] = field(default_factory=dict)

    @property
    def state(self) -> str:
        return str(self.described["Status"]["State"])

    def set_status(self, status: Json) -> None:
        """The steps that have not ended are cancelled with their cluster."""
        self.described["Status"] = status
        if self.state in ENDED:
            for step in self.steps.values():
                if step["Status"]["State"] in ACTIVE_STEP:
                    step["Status"] = {"State": "CANCELLED", "StateChangeReason": {"Message": "Job terminated"}}

    def set_step(self, step: Json) -> None:
        """Adds it, or replaces those of its fields. A cluster that is up is RUNNING while a step is."""
        self.steps[step["Id"]] = self.steps.get(step["Id"], {}) | step
        is_busy = any(each["Status"]["State"] == "RUNNING" for each in self.steps.values())
        if self.state == ("WAITING" if is_busy else "RUNNING"):
            state, message = ("RUNNING", "Running step") if is_busy else ("WAITING", "Cluster ready to run steps.")
            self.set_status({"State": state, "StateChangeReason": {"Message": message}})


class Clusters:
    """Those of one account in one region."""

    def __init__(self) -> None:
        self._clusters: dict[str, Cluster] = {}

    def obey(self, order: Json) -> None:
        """Takes an order of `emr_on_ec2.EmrCluster`."""
        if "launch" in order:
            self._clusters[order["id"]] = Cluster({"Id": order["id"], **order["launch"]})
        cluster = self._clusters[order["id"]]
        for step in order.get("steps", []):
            cluster.set_step(step)
        if "status" in order:
            cluster.set_status(cluster.described["Status"] | order["status"])

    def answer(self, action: str, request: Json) -> Json:
        operation = emr_model.operation("emr", action)
        if problems := list(emr_model.violations(request, operation.input_shape)):
            raise EmrError("ValidationException", "; ".join(problems))
        match action:
            case "DescribeCluster":
                answer = {"Cluster": self._find(request["ClusterId"]).described}
            case "ListSteps":
                answer = _page(self._find(request["ClusterId"]), request)
            case "TerminateJobFlows":
                for cluster in [self._find(each) for each in request["JobFlowIds"]]:
                    if cluster.state not in ("TERMINATING", *ENDED):
                        cluster.set_status({"State": "TERMINATING", "StateChangeReason": BY_HAND})
                return {}
            case _:
                raise NotImplementedError(f"the mock has no {action}")
        assert list(emr_model.violations(answer, operation.output_shape)) == []
        return answer

    def _find(self, cluster_id: str) -> Cluster:
        if cluster_id not in self._clusters:
            raise EmrError("InvalidRequestException", f"Cluster id '{cluster_id}' is not valid.")
        return self._clusters[cluster_id]


def _page(cluster: Cluster, request: Json) -> Json:
    """Newest first. A marker is the last ID of its page."""
    if len(request.get("StepIds", [])) > 10:
        raise EmrError("InvalidRequestException", "At most 10 step IDs may be given.")
    ids = [*reversed(cluster.steps)]
    if "Marker" in request:
        if request["Marker"] not in ids:
            raise EmrError("InvalidRequestException", "The marker is not valid.")
        ids = ids[ids.index(request["Marker"]) + 1 :]
    steps = [cluster.steps[each] for each in ids if each in request.get("StepIds", ids)]
    if states := request.get("StepStates"):
        steps = [step for step in steps if step["Status"]["State"] in states]
    return {"Steps": steps[:PAGE_SIZE]} | ({"Marker": steps[PAGE_SIZE - 1]["Id"]} if len(steps) > PAGE_SIZE else {})
