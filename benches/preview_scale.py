"""Measures `plan --observed` on exports of 500, 1,000 and 2,000 claims.

    python3 benches/preview_scale.py dist/function-emr

The claims are renamed copies of the recorded ones: of every ten, five completed, four running and
one stuck. As in kubectl's own output, they have no managed fields. Needs PyYAML and Linux.
"""

import os
import sys
import time
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

RECORDED = Path(__file__).resolve().parents[1] / "tests/conformance/inputs/recorded"
MIX = ["completed"] * 5 + ["running"] * 4 + ["stuck"]


@cache
def items(state: str) -> str:
    objects = [each for each in yaml.safe_load_all((RECORDED / f"old-layout-{state}.yaml").read_text()) if each]
    return yaml.safe_dump(objects)


def write_export(path: Path, claims: int) -> None:
    with path.open("w") as file:
        file.write("apiVersion: v1\nitems:\n")
        for number in range(claims):
            state = MIX[number % len(MIX)]
            file.write(items(state).replace(f"{state}-job", f"job-{number:08}"))
        file.write("kind: List\n")


def measure(binary: str, folder: Path, claims: int) -> None:
    export, output = folder / "export.yaml", folder / "output.txt"
    write_export(export, claims)
    redirect = (os.POSIX_SPAWN_OPEN, 1, output, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
    start = time.monotonic()
    child = os.posix_spawn(binary, [binary, "plan", f"--observed={export}"], os.environ, file_actions=[redirect])
    _, status, usage = os.wait4(child, 0)
    elapsed = time.monotonic() - start
    if status != 0 or f"{claims} claims, {claims // len(MIX)} stuck, 0 blocked" not in output.read_text():
        sys.exit(f"the preview of {claims} claims is wrong")
    print(
        f"{claims} claims, {export.stat().st_size >> 20} MB: {usage.ru_utime + usage.ru_stime:.1f} s of CPU, "
        f"{elapsed:.1f} s in all, {usage.ru_maxrss >> 10} MB at the peak",
        flush=True,
    )


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        for count in (500, 1000, 2000):
            measure(sys.argv[1], Path(temporary), count)
