"""Scenarios that wait on the clock, run in one test so that they share their waiting."""

from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from harness import report
from harness.scenario import Scenario

Story = Callable[[Scenario], None]


def side_by_side(stories: Mapping[Story, Scenario]) -> None:
    """Runs each to its end, and raises every failure, with the report of its scenario as that was at the time."""

    def run(story: Story) -> Exception | None:
        scenario = stories[story]
        try:
            story(scenario)
        except Exception as failure:
            # A broken stack must not hide the failure itself.
            with suppress(Exception):
                for title, text in report.sections(scenario):
                    failure.add_note(f"--- {title}\n{text}")
            return failure
        finally:
            scenario.close()
            scenario.claims.clear()
        return None

    with ThreadPoolExecutor(len(stories)) as pool:
        failures = [failure for failure in pool.map(run, stories) if failure]
    if failures:
        raise ExceptionGroup(f"{len(failures)} of {len(stories)} scenarios failed", failures)
