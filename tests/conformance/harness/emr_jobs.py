"""The job runs of EMR on EKS. moto's ignore the client token, have no times, and list by the wrong rule.

Where AWS documents nothing, this takes the reading that is hardest on a client: the filter `name` matches any
part of a name, and a listing leaves out every field that AWS's published one lacks.

Each request must fit botocore's model. The mock has tokens that expire, lost and held replies, AWS's quotas, a full
queue, paging, `CANCEL_PENDING`, and jobs that AWS forgets. The size of a page, the life of a token and the words for
a full queue are assumed.
"""

import re
import time
from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from moto.emrcontainers.utils import random_job_id
from moto.utilities.utils import get_partition

from harness import emr_model
from harness.aws import Rules
from harness.emr import ENDED, Job

Json = dict[str, Any]

ACTIONS = ("StartJobRun", "ListJobRuns", "DescribeJobRun", "CancelJobRun")
LISTED = ("name", "virtualClusterId", "clientToken", "executionRoleArn", "releaseLabel", "tags")
RELEASE = re.compile(r"emr-[0-9]\.[0-9]{1,2}\.0(-[a-z0-9]+)*-(latest|[0-9]{8})")


class EmrError(Exception):
    def __init__(self, code: str, message: str) -> None:
        self.code, self.message = code, message


@dataclass
class Caller:
    name: str
    account: str
    region: str
    rules: Rules
    virtual_clusters: Container[str]


class JobRuns:
    def __init__(self) -> None:
        # By ID, with those that are forgotten.
        self.jobs: dict[str, Job] = {}
        # By account, region and virtual cluster, oldest first.
        self._clusters: dict[tuple[str, str, str], list[Job]] = defaultdict(list)

    def answer(self, caller: Caller, action: str, path: str, parameters: Json) -> Json:
        _, _, cluster, _, *job_id = path.split("/")
        if cluster not in caller.virtual_clusters:
            raise EmrError("ResourceNotFoundException", f"Virtual cluster {cluster} doesn't exist.")
        jobs = self._clusters[caller.account, caller.region, cluster]
        known = [job for job in jobs if not job.is_forgotten]
        if action == "ListJobRuns":
            return _page(known, parameters, caller.rules)

        if action == "StartJobRun":
            request = {**parameters, "virtualClusterId": cluster}
            _validate(request)
            if not (job := _with_token(known, request["clientToken"], caller.rules)):
                job = _start(caller, request, known)
                jobs.append(job)
                self.jobs[job.id] = job
            return {"id": job.id, "name": job.name, "arn": job.arn, "virtualClusterId": cluster}

        if not (job := next((job for job in known if [job.id] == job_id), None)):
            raise EmrError("ResourceNotFoundException", f"Job run {job_id[0]} doesn't exist.")
        if action == "DescribeJobRun":
            return {"jobRun": _described(job)}
        if job.state in (*ENDED, "CANCEL_PENDING"):
            raise EmrError("ValidationException", f"Job run {job.id} is not in a cancellable state")
        self.update(job.id, {"state": "CANCEL_PENDING" if caller.rules.cancels_stay_pending else "CANCELLED"})
        return {"id": job.id, "virtualClusterId": cluster}

    def update(self, job_id: str, fields: Json) -> None:
        job = self.jobs[job_id]
        vars(job).update(fields)
        if job.state in ENDED and job.finished_at is None:
            job.finished_at = time.time()
        if job.state == "CANCELLED":
            job.state_details = "JobRun CANCELLED successfully."


def _validate(request: Json) -> None:
    problems = list(emr_model.violations(request, emr_model.start_job_run()))
    if "jobTemplateId" not in request:
        needed = ("executionRoleArn", "releaseLabel", "jobDriver")
        problems += [f".{name} is required without a job template" for name in needed if name not in request]
    if problems:
        raise EmrError("ValidationException", f"{len(problems)} validation errors detected: {'; '.join(problems)}")
    if "releaseLabel" in request and not RELEASE.match(request["releaseLabel"]):
        raise EmrError("ResourceNotFoundException", f"Release {request['releaseLabel']} doesn't exist.")


def _with_token(jobs: list[Job], token: str, rules: Rules) -> Job | None:
    return None if rules.tokens_expire else next((job for job in jobs if job.request["clientToken"] == token), None)


def _start(caller: Caller, request: Json, others: list[Job]) -> Job:
    rules, cluster = caller.rules, request["virtualClusterId"]
    if (
        rules.queue_size is not None
        and sum(job.state in ("PENDING", "SUBMITTED") for job in others) >= rules.queue_size
    ):
        raise EmrError("ValidationException", f"The job queue of virtual cluster {cluster} is full.")
    job_id = random_job_id()
    place = f"arn:{get_partition(caller.region)}:emr-containers:{caller.region}:{caller.account}"
    state = "SUBMITTED" if rules.jobs_stay_submitted else "RUNNING"
    return Job(job_id, f"{place}:/virtualclusters/{cluster}/jobruns/{job_id}", caller.name, request, state, time.time())


def _page(jobs: list[Job], query: Json, rules: Rules) -> Json:
    """Newest first. A token is the last ID of its page, so a job that starts or ends meanwhile shifts no other."""
    ordered = jobs[::-1]
    if "nextToken" in query:
        ids = [job.id for job in ordered]
        if query["nextToken"] not in ids:
            raise EmrError("ValidationException", "The pagination token is not valid.")
        ordered = ordered[ids.index(query["nextToken"]) + 1 :]

    earliest = _seconds(query["createdAfter"]) if "createdAfter" in query else 0
    latest = time.time() - rules.listing_lag_seconds
    if "createdBefore" in query:
        latest = min(latest, _seconds(query["createdBefore"]))
    matching = [
        job
        for job in ordered
        if query.get("name", "") in job.name
        and job.state in query.get("states", [job.state])
        and earliest <= job.created_at <= latest
    ]
    size = min(rules.page_size, int(query.get("maxResults", rules.page_size)))
    page: Json = {"jobRuns": [_listed(job) for job in matching[:size]]}
    return page | ({"nextToken": matching[size - 1].id} if len(matching) > size else {})


def _listed(job: Job) -> Json:
    fields = {name: job.request.get(name) for name in LISTED}
    fields |= {"id": job.id, "arn": job.arn, "state": job.state, "stateDetails": job.state_details}
    fields |= {"createdAt": _date(job.created_at), "finishedAt": job.finished_at and _date(job.finished_at)}
    return {name: value for name, value in fields.items() if value is not None}


def _described(job: Job) -> Json:
    fields = {name: value for name, value in job.request.items() if not name.startswith("jobTemplate")} | _listed(job)
    if job.failure_reason:
        fields["failureReason"] = job.failure_reason
    if "retryPolicyConfiguration" in fields:
        fields["retryPolicyExecution"] = {"currentAttemptCount": job.attempts}
    return fields


def _date(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _seconds(date: str) -> float:
    return datetime.fromisoformat(date).timestamp()
