"""The token buckets by which AWS throttles EMR on EKS, from the page `service-quotas` of its Development Guide."""

import time

ALL = "All"
# The burst, and the refill a second.
QUOTAS = {
    "StartJobRun": (25, 1),
    "CancelJobRun": (25, 1),
    "DescribeJobRun": (100, 20),
    "ListJobRuns": (100, 5),
    "DescribeVirtualCluster": (100, 5),
    ALL: (200, 20),
}


class Buckets:
    """Those of one account in one region. They start full."""

    def __init__(self) -> None:
        self._tokens = {name: float(burst) for name, (burst, _) in QUOTAS.items()}
        self._filled_at = time.monotonic()

    def admit(self, action: str) -> bool:
        now = time.monotonic()
        for name, (burst, refill) in QUOTAS.items():
            self._tokens[name] = min(burst, self._tokens[name] + refill * (now - self._filled_at))
        self._filled_at = now

        needed = QUOTAS.keys() & {action, ALL}
        if any(self._tokens[name] < 1 for name in needed):
            return False
        for name in needed:
            self._tokens[name] -= 1
        return True
