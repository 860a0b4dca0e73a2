"""200 claims at once, and what they cost each program. `make bench-live` runs it."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from harness import provider_emr
from harness.manifests import Object, dig, merged
from harness.paths import WORK
from harness.scenario import Scenario
from harness.stack import Stack
from harness.waiting import TIMEOUT_SECONDS

CLAIMS = 200
PATIENCE_SECONDS = 10 * TIMEOUT_SECONDS
KUBERNETES = ["kube-apiserver", "etcd", "kube-controller-manager"]
CONTROL_PLANE = ["function-emr", "crossplane", "provider-aws", "provider-emr", *KUBERNETES]


def test_every_claim_of_a_burst_starts_its_job_once() -> None:
    # Eager polls of this many buckets would be more than moto can answer.
    stack = Stack(WORK / "burst")
    stack.start(eager=False, with_provider_emr=False)
    # At AWS's quota of one start a second, the time would be that quota's.
    provider_emr.install(stack.kube())
    stack.run_provider_emr(*provider_emr.NO_QUOTAS)
    stack.install_from_source()
    scenario = Scenario(stack, "burst")
    # It makes the namespace and the provider config, and shows that every controller is up.
    first = scenario.submit()
    first_job = first.wait_until_running()
    claims = [merged(first.applied, {"metadata": {"name": f"burst-{number:03}"}}) for number in range(CLAIMS)]

    def running() -> list[Object]:
        found = scenario.kube.all(first.applied["apiVersion"], first.applied["kind"], first.namespace)
        return [it for it in found if it["metadata"]["name"] != first.name and dig(it, "status", "phase") == "Running"]

    before, start = stack.cpu_seconds(), time.monotonic()
    with ThreadPoolExecutor(20) as pool:
        list(pool.map(stack.kube("data-engineer").create, claims))
    while len(running()) < CLAIMS:
        assert time.monotonic() - start < PATIENCE_SECONDS, f"only {len(running())} claims are Running"
        # Each look costs the API server, which is being measured.
        time.sleep(5)
    elapsed, after = time.monotonic() - start, stack.cpu_seconds()

    first.settle()
    jobs = [first_job, *(claim["status"]["job"]["id"] for claim in running())]
    assert len(set(jobs)) == CLAIMS + 1
    assert Counter(scenario.aws.started_jobs()) == Counter(jobs)
    assert scenario.aws.refused_writes() == []

    used = {name: after[name] - before[name] for name in CONTROL_PLANE}
    print(f"\n\n{CLAIMS} claims were Running after {elapsed:.0f} s, and each had started one job.\n")
    print("| Program | CPU, s | Share |\n|---|--:|--:|")
    for name, seconds in used.items():
        print(f"| {name} | {seconds:.1f} | {seconds / sum(used.values()):.1%} |")
