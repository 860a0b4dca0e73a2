"""The token buckets by which AWS throttles EMR."""

import time

ALL = "All"
# The burst, and the refill a second, from the page `service-quotas` of EMR on EKS's Development Guide.
QUOTAS = {
    "StartJobRun": (25, 1),
    "CancelJobRun": (25, 1),
    "DescribeJobRun": (100, 20),
    "ListJobRuns": (100, 5),
    "DescribeVirtualCluster": (100, 5),
    ALL: (200, 20),
}
# The same of EMR on EC2, whose calls do not count towards ALL.
CLUSTER_QUOTAS = {"DescribeCluster": (10, 1), "ListSteps": (10, 0.5)}
EVERY_QUOTA: dict[str, tuple[int, float]] = {**QUOTAS, **CLUSTER_QUOTAS}


class Buckets:
    """Those of one account in one region. They start full."""

    def __init__(self) -> None:
        self._tokens = {name: float(burst) for name, (burst, _) in EVERY_QUOTA.items()}
        self._filled_at = time.monotonic()

    def admit(self, action: str) -> bool:
        now = time.monotonic()
        for name, (burst, refill) in EVERY_QUOTA.items():
            self._tokens[name] = min(burst, self._tokens[name] + refill * (now - self._filled_at))
        self._filled_at = now

        needed = {action} if action in CLUSTER_QUOTAS else QUOTAS.keys() & {action, ALL}
        if any(self._tokens[name] < 1 for name in needed):
            return False
        for name in needed:
            self._tokens[name] -= 1
        return True
