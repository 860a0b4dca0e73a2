"""The kubectl commands of docs/jobs.md, run as they are printed."""

from harness import pages
from harness.pages import finish


def blocks(heading):
    return pages.blocks("docs/jobs.md", f"## {heading}")


def test_a_jobs_life_by_the_manual(scenario, tmp_path):
    def start(block):
        script = block.replace("analytics", claim.namespace).replace("wordcount", claim.name)
        return pages.start(script, scenario.stack, tmp_path)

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
