"""The released versions, as `install` built them from the commits in released.txt.

The tests of upgrades run once for each. To add a release, add its line to scripts/programs/released.txt. When an
upgrade step in CHANGELOG.md applies to one of their claims, the test must take that step too.

A release's build is unoptimised and has no sandbox, so it runs with `--engine native`. A shallow clone fetches the
commit from its `origin`.
"""

from dataclasses import dataclass
from pathlib import Path

from harness.manifests import Object, packaged
from harness.paths import BIN, REPOSITORY


@dataclass(frozen=True)
class Release:
    commit: str

    def __str__(self) -> str:
        return self.commit[:7]

    @property
    def binary(self) -> Path:
        return BIN.parent / f"release-{self.commit}/function-emr"

    @property
    def source(self) -> Path:
        """What `git archive` gives for the commit."""
        return self.binary.with_name("source")

    def packaged(self, suffix: str) -> list[Object]:
        return packaged(suffix, self.source / "package/configuration")


_LISTED = (REPOSITORY / "scripts/programs/released.txt").read_text().splitlines()
RELEASES = [Release(line) for line in _LISTED if line and line[0] != "#"]
