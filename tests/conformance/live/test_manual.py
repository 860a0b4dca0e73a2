"""The kubectl commands of docs/jobs.md, run as they are printed."""

import os
import re
import subprocess

from harness.paths import BIN, REPOSITORY
from harness.waiting import TIMEOUT_SECONDS


def blocks(heading):
    page = (REPOSITORY / "docs/jobs.md").read_text()
    section = page.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    return re.findall(r"```sh\n(.*?)```", section, re.DOTALL)


def test_a_jobs_life_by_the_manual(scenario, tmp_path):
    def start(block):
        script = block.replace("analytics", claim.namespace).replace("wordcount", claim.name)
        environment = {
            "PATH": f"{BIN}:{os.environ['PATH']}",
            "HOME": str(tmp_path),
            "KUBECONFIG": str(scenario.stack.kube("data-engineer").kubeconfig),
        }
        return subprocess.Popen(["sh", "-c", script], env=environment, stdout=subprocess.PIPE, text=True)

    def finish(process, status=0):
        output, _ = process.communicate(timeout=TIMEOUT_SECONDS)
        assert process.returncode == status
        return output

    (watch,) = blocks("Watch")
    wait_for_success, wait_for_the_end = blocks("Wait in CI")
    (run_again,) = blocks("Run again")
    suspend, resume_as_run_3 = blocks("Suspend")
    (delete,) = blocks("Delete")

    claim = scenario.submit()
    waiters = [start(wait_for_success), start(wait_for_the_end)]
    first = claim.wait_until_running()
    assert first in finish(start(watch.replace(" --watch", "")))
    assert [waiter.poll() for waiter in waiters] == [None, None]
    scenario.aws.complete(first)
    for waiter in waiters:
        finish(waiter)

    # The script is not fooled by run 1's success.
    finish(start(run_again))
    waiter = start(wait_for_the_end)
    second = claim.wait_until_running(run=2)
    finish(start(suspend))
    assert "CANCELLED" in finish(waiter, status=1)

    finish(start(resume_as_run_3))
    waiter = start(wait_for_the_end)
    third = claim.wait_until_running(run=3)
    scenario.aws.fail(third, "USER_ERROR", "No such table.")
    assert "No such table." in finish(waiter, status=1)

    finish(start(delete))
    assert not claim.get()
    assert scenario.aws.started_jobs() == [first, second, third]
