"""What a plane has used, by the counters of its own programs.

- Reconciles and function calls are Crossplane's counts. Reconciles are of composites and claims, and not of the
  providers' resources.
- A write is any request to the API server to write, whether or not it changes anything. A change is a write that
  reaches etcd. The API server's own lease is left out.
- CPU is the user and system time of etcd, the API server, the controller manager, Crossplane, the providers and the
  function. It leaves out the mock of AWS, and the function in floor.py.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import requests
from plane import Plane

from harness.waiting import TIMEOUT_SECONDS

# The mock of AWS, and the function with no logic, whose Python is no part of a floor.
UNCOUNTED = ("aws", "floor")
WRITES = ("APPLY", "DELETE", "PATCH", "POST", "PUT")


@dataclass
class Usage:
    # Seconds, by program.
    cpu: dict[str, float]
    # Requests to the API server, by verb and resource, whether or not they changed anything.
    writes: Counter[str]
    # The writes that reached etcd, and so changed a `resourceVersion`, by resource.
    changes: Counter[str]
    # Of composites and claims, by controller.
    reconciles: Counter[str]
    function_calls: int
    aws_calls: Counter[str]

    @classmethod
    def so_far(cls, plane: Plane) -> "Usage":
        server = plane.kube().metrics()
        core = requests.get(f"http://127.0.0.1:{plane.core_metrics_port}/metrics", timeout=TIMEOUT_SECONDS).text
        writes, changes, reconciles = Counter[str](), Counter[str](), Counter[str]()
        for labels, count in _samples(server, "apiserver_request_total"):
            # The API server renews a lease of its own.
            if labels["verb"] in WRITES and labels["resource"] != "leases":
                writes[f"{labels['verb']} {labels['resource']}/{labels['subresource']}".rstrip("/")] += count
        for labels, count in _samples(server, "etcd_requests_total"):
            if labels["operation"] in ("create", "update", "delete") and labels["resource"] != "leases":
                changes[labels["resource"]] += count
        for labels, count in _samples(core, "controller_runtime_reconcile_total"):
            if labels["controller"].startswith(("composite/", "claim/")):
                reconciles[labels["controller"]] += count
        calls = sum(count for _, count in _samples(core, r"\w+_run_function_request_total"))
        cpu = {name: program.cpu_seconds() for name, program in plane.programs().items() if name not in UNCOUNTED}
        return cls(cpu, writes, changes, reconciles, calls, Counter(call.action for call in plane.aws.calls()))

    def __sub__(self, earlier: "Usage") -> "Usage":
        return Usage(
            {name: seconds - earlier.cpu.get(name, 0) for name, seconds in self.cpu.items()},
            self.writes - earlier.writes,
            self.changes - earlier.changes,
            self.reconciles - earlier.reconciles,
            self.function_calls - earlier.function_calls,
            self.aws_calls - earlier.aws_calls,
        )

    @property
    def cpu_seconds(self) -> float:
        return sum(self.cpu.values())


def _samples(metrics: str, name: str) -> Iterator[tuple[dict[str, str], int]]:
    for labels, value in re.findall(rf"^{name}{{(.*)}} (\S+)$", metrics, re.MULTILINE):
        yield dict(re.findall(r'(\w+)="([^"]*)"', labels)), int(float(value))
