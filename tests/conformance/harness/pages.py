"""The manual's pages, so that a test runs what they print."""

import os
import re
import subprocess
from pathlib import Path

from harness.manifests import Object, parse
from harness.paths import BIN, REPOSITORY
from harness.stack import Stack
from harness.waiting import TIMEOUT_SECONDS


def blocks(page: str, heading: str, language: str = "sh") -> list[str]:
    """Those between a heading, given with its hashes, and the next one below the top level."""
    _, found, rest = ("\n" + (REPOSITORY / page).read_text()).partition(f"\n{heading}\n")
    assert found, f"{page} has no heading {heading}"
    return re.findall(rf"```{language}\n(.*?)```", rest.partition("\n##")[0], re.DOTALL)


def first_settings() -> Object:
    """The EnvironmentConfig that the manual says is enough for a first job."""
    (block,) = blocks("docs/guardrails.md", "# Settings and guardrails", "yaml")
    (config,) = parse(block)
    return config


def start(script: str, stack: Stack, home: Path, *options: str) -> subprocess.Popen[str]:
    """Runs commands in a data engineer's shell."""
    environment = {
        "PATH": f"{BIN}:{os.environ['PATH']}",
        "HOME": str(home),
        "KUBECONFIG": str(stack.kube("data-engineer").kubeconfig),
    }
    return subprocess.Popen(["sh", *options, "-c", script], env=environment, stdout=subprocess.PIPE, text=True)


def finish(process: subprocess.Popen[str], status: int = 0) -> str:
    output, _ = process.communicate(timeout=TIMEOUT_SECONDS)
    assert process.returncode == status, output
    return output
