"""The figures, as tables in Markdown."""

from collections.abc import Callable, Iterable
from statistics import median

from trial import Trial
from workloads import FewWorkers, Floor, OwnRole, Upstream

RELEASES = {1: "1.20", 2: "2.4"}
PROGRAMS = ["kube-apiserver", "etcd", "crossplane", "provider-aws", "provider-emr", "function-emr"]


def print_bursts(trials: list[Trial]) -> None:
    columns = ["Reconciles", "Function calls", "API writes", "AWS calls", "CPU, s", "Median start, s", "Last start, s"]
    _heading(f"A burst of {trials[0].claims}, for each claim", "Crossplane", "Claim", columns)
    for trial in trials:
        used = trial.in_burst
        counts = [used.reconciles.total(), used.function_calls, used.writes.total(), used.aws_calls.total()]
        cells = [f"{count / trial.claims:.0f}" for count in counts]
        _row(*_name(trial), *cells, f"{_cpu(trial):.2f}", f"{_start(trial):.1f}", f"{max(trial.starts):.1f}")
    for trial in trials:
        if trial.stuck:
            print(f"\n{', '.join(_name(trial))}: {len(trial.stuck)} claims were stuck.")


def print_rest(trials: list[Trial], empty: list[Trial], seconds: int) -> None:
    columns = ["Reconciles", "Function calls", "API writes", "AWS calls", "CPU, ms", "Changes, in all"]
    _heading(f"{seconds} s of rest, for each claim and minute", "Crossplane", "Claim", columns)
    for trial in trials:
        used, minutes = trial.at_rest - _empty_for(trial, empty).at_rest, trial.claims * seconds / 60
        counts = [used.reconciles.total(), used.function_calls, used.writes.total(), used.aws_calls.total()]
        cells = [f"{count / minutes:.1f}" for count in counts]
        _row(*_name(trial), *cells, f"{1000 * used.cpu_seconds / minutes:.0f}", str(trial.at_rest.changes.total()))
    for trial in empty:
        cores = trial.at_rest.cpu_seconds / seconds
        print(f"\nThe empty plane took {cores:.3f} cores on {RELEASES[trial.plane.major]}.")
    for trial in trials:
        if trial.at_rest.changes:
            print(f"\n{', '.join(_name(trial))}: the changes were to {dict(trial.at_rest.changes)}.")


def print_programs(trials: list[Trial]) -> None:
    _heading("CPU for each claim in ms, and resident MiB after the burst", "Crossplane", "Claims", PROGRAMS)
    for trial in (each for each in trials if type(each.workload) in (OwnRole, FewWorkers)):
        cpu, memory = trial.in_burst.cpu, trial.resident_mib
        cells = [f"{1000 * cpu[name] / trial.claims:.0f}, {memory[name]:.0f}" for name in PROGRAMS]
        _row(RELEASES[trial.plane.major], str(trial.claims), *cells)


def print_goals(trials: list[Trial], empty: list[Trial]) -> None:
    def at_rest(trial: Trial) -> float:
        return (trial.at_rest - _empty_for(trial, empty).at_rest).cpu_seconds

    def of(workload: type, major: int) -> Trial | None:
        return next((it for it in trials if (type(it.workload), it.plane.major) == (workload, major)), None)

    goals: list[tuple[str, Callable[[Trial], float], float]] = [
        ("CPU in the burst", _cpu, 0.2),
        ("API writes in the burst", _writes, 0.2),
        ("Median time to the start", _start, 0.25),
    ]
    if empty:
        goals.append(("CPU at rest", at_rest, 0.1))
    _heading("A SparkJob with its own role", "Ratio", "Crossplane", ["Measured", "Floor", "At most", ""])
    for what, figure, most in goals:
        for major, release in RELEASES.items():
            if (upstream := of(Upstream, 1)) and (ours := of(OwnRole, major)) and (floor := of(Floor, major)):
                ratio, least = (figure(each) / figure(upstream) for each in (ours, floor))
                _row(f"{what}, to upstream's", release, f"{ratio:.2f}", f"{least:.2f}", *_verdict(ratio, most))


def print_crowds(pairs: Iterable[tuple[Trial, Trial]]) -> None:
    """A pair is a usual burst and a crowd's. Each row is printed as soon as its pair is yielded."""
    columns = ["CPU, s", "Ratio", "API writes", "Ratio", "Median start, s", "Last start, s", "Stuck", "Resident, MiB"]
    _heading("A crowd, for each claim, and as a ratio to the usual burst", "Crossplane", "Claim", columns)
    for few, crowd in pairs:
        cpu = f"{_cpu(crowd):.2f}", f"{_cpu(crowd) / _cpu(few):.2f}"
        writes = f"{_writes(crowd):.0f}", f"{_writes(crowd) / _writes(few):.2f}"
        starts = f"{_start(crowd):.0f}", f"{max(crowd.starts):.0f}"
        memory = ", ".join(f"{name} {crowd.resident_mib[name]:.0f}" for name in PROGRAMS)
        _row(*_name(crowd), *cpu, *writes, *starts, str(len(crowd.stuck)), memory)


def _cpu(trial: Trial) -> float:
    return trial.in_burst.cpu_seconds / trial.claims


def _writes(trial: Trial) -> float:
    return trial.in_burst.writes.total() / trial.claims


def _start(trial: Trial) -> float:
    return median(trial.starts)


def _empty_for(trial: Trial, empty: list[Trial]) -> Trial:
    return next(each for each in empty if each.plane.major == trial.plane.major)


def _verdict(ratio: float, most: float) -> tuple[str, str]:
    if ratio <= 0:
        return str(most), "lost in noise"
    return str(most), "met" if ratio <= most else "**missed**"


def _name(trial: Trial) -> tuple[str, str]:
    return RELEASES[trial.plane.major], trial.workload.title


def _heading(title: str, first: str, second: str, figures: list[str]) -> None:
    print(f"\n\n{title}:\n")
    _row(first, second, *figures)
    print("|---|---|" + "--:|" * len(figures))


def _row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)
