"""A reader's shell, in which the manual's commands run as they are printed."""

import os
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from harness.paths import BIN, FUNCTION_EMR
from harness.stack import Stack
from harness.waiting import TIMEOUT_SECONDS

# The access key of the reader's AWS CLI.
READER = "reader"


class Shell:
    """It starts in `folder`. With a stack, kubectl and the AWS CLI reach that stack's servers."""

    def __init__(self, folder: Path, stack: Stack | None = None) -> None:
        self.folder = folder
        programs = folder / ".bin"
        programs.mkdir(parents=True)
        (programs / "function-emr").symlink_to(FUNCTION_EMR)
        (programs / "crossplane").symlink_to(BIN / "crank")
        self._variables = folder / ".variables"
        self._variables.touch()
        self._environment = {"PATH": f"{programs}:{BIN}:{os.environ['PATH']}", "HOME": str(folder)}
        self._environment["AWS_EC2_METADATA_DISABLED"] = "true"
        if stack:
            self._environment |= {
                "KUBECONFIG": str(stack.kube("data-engineer").kubeconfig),
                "AWS_ENDPOINT_URL": stack.aws_url,
                "AWS_ACCESS_KEY_ID": READER,
                "AWS_SECRET_ACCESS_KEY": "dummy",
            }

    def run(self, *blocks: str, status: int = 0) -> str:
        """Returns all that they print. The variables that they set stay for later blocks."""
        return finish(self.start(*blocks, f"export -p > {self._variables}"), status)

    def start(self, *blocks: str) -> subprocess.Popen[str]:
        """Runs them in the background, until the first command that fails."""
        script = "\n".join(["set -aeo pipefail", f". {self._variables}", *blocks])
        return subprocess.Popen(
            ["bash", "-c", script],
            cwd=self.folder,
            env=self._environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    @contextmanager
    def running(self, *blocks: str) -> Iterator[subprocess.Popen[str]]:
        """Runs them while the test plays its part. If that fails, they are ended, and the error has their output."""
        process = self.start(*blocks)
        try:
            yield process
        except Exception as error:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            error.add_note(f"The reader's shell printed:\n{process.communicate()[0]}")
            raise


def finish(process: subprocess.Popen[str], status: int = 0) -> str:
    output, _ = process.communicate(timeout=TIMEOUT_SECONDS)
    assert process.returncode == status, output
    return output
