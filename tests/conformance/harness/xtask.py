"""The repository's generators, as `make xtask` built them."""

import subprocess
from pathlib import Path

from harness.paths import XTASK
from harness.waiting import TIMEOUT_SECONDS


def xtask(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    if not XTASK.exists():
        raise RuntimeError(f"there is no {XTASK}: run `make xtask`")
    return subprocess.run([XTASK, *arguments], capture_output=True, text=True, timeout=TIMEOUT_SECONDS)


def observed_stages(example: str, folder: Path) -> list[Path]:
    """Writes the resources that exist at each stage of an example into `folder`, one file for each stage."""
    done = xtask("observed", example, folder)
    assert done.returncode == 0, done.stderr
    return sorted(folder.glob("*.yaml"))
