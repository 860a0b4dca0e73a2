"""The commands for an EMRContainer in docs/reference/crossplane-on-eks.md, run as they are printed."""

from harness import pages
from harness.shell import Shell, finish


def test_a_jobs_life_by_the_manual(scenario, tmp_path):
    shell = Shell(tmp_path, scenario.stack)

    def start(block):
        return shell.start(block.replace("analytics", claim.namespace).replace("wordcount", claim.name))

    run_again, suspend, resume_as_run_3, wait_for_the_end, delete = pages.blocks("docs/reference/crossplane-on-eks.md")

    claim = scenario.submit()
    waiter = start(wait_for_the_end)
    first = claim.wait_until_running()
    assert first in claim.columns().values() and first in claim.describe()
    assert waiter.poll() is None
    scenario.aws.complete(first)
    finish(waiter)
    claim.wait_for_condition("Succeeded", "True")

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
