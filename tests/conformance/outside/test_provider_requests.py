"""StartJobRun requests with the mix of features of public ones, as JobRuns of provider-emr."""

import json

from harness import emr_model
from harness.paths import OUTSIDE

REQUESTS = {path.stem: json.loads(path.read_text()) for path in sorted((OUTSIDE / "requests").glob("*.json"))}


def without_name_and_token(request):
    return {field: value for field, value in request.items() if field not in ("name", "clientToken")}


def test_each_request_reaches_aws_equal_but_for_its_name_and_token(lab):
    expected = {f"request-{number}": without_name_and_token(request) for number, request in REQUESTS.items()}
    for cluster in {request["virtualClusterId"] for request in expected.values()}:
        lab.aws.create_virtual_cluster(lab.name, cluster)
    lab.start_provider()

    runs = []
    for number, (name, request) in enumerate(expected.items()):
        draft = lab.draft(name, namespaced=number % 2 == 1, executionRoleArn=None, releaseLabel=None, jobDriver=None)
        runs.append(draft.having(spec={"forProvider": request}).create())
    for run in runs:
        run.wait_for_state("RUNNING")

    jobs = lab.aws.jobs()
    assert {job.name: without_name_and_token(job.request) for job in jobs} == expected
    assert [problem for job in jobs for problem in emr_model.violations(job.request, emr_model.start_job_run())] == []
    assert len(lab.aws.calls("StartJobRun")) == len(expected)
