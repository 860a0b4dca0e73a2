"""The wall clock, for scenarios that wait for a tick."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from harness.waiting import wait_for

MINUTE = timedelta(minutes=1)


def now() -> datetime:
    return datetime.now(UTC)


def stamp(time: datetime) -> str:
    """As a status has it."""
    return time.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def minute_after(seconds: float) -> datetime:
    """The first whole minute that is more than that many seconds away."""
    return (now() + timedelta(seconds=seconds)).replace(second=0, microsecond=0) + MINUTE


def minutes_ahead() -> Iterator[datetime]:
    """Whole minutes, each further away than the last. A scenario that was too slow for one tries the next."""
    for seconds in (15, 60, 300):
        yield minute_after(seconds)
    raise TimeoutError("the scenario was not ready for any of three ticks, the last of them five minutes away")


def daily_at(time: datetime) -> str:
    """A cron line, for the zone that `time` is in."""
    return f"{time.minute} {time.hour} * * *"


def wait_until(time: datetime) -> None:
    wait_for(f"the clock to reach {stamp(time)}", lambda: now() >= time)
