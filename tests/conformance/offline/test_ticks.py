"""Our schedules beside robfig/cron, the library that Kubernetes' CronJob uses.

We differ from it on purpose in two ways. A local time that the clocks skip ticks at the instant of the change, where
the library leaves it out. One that they repeat ticks the first time only, where the library ticks twice. So the ticks
that are expected come from two programs: the library says which local times a line names, when it is asked in UTC, and
Python's zoneinfo says when each of those is. The library's own ticks in the zone are then compared too.

Where the clocks skip midnight or change off the hour, the library drops or adds a tick, and we keep the line's. We
refuse some lines that it accepts: `@every`, a line that never fires, an empty entry in a list, `*-5`, `+5`, and a
number of five digits. We accept a zone's name in another case, which it refuses.
"""

import json
import random
import re
import subprocess
from bisect import bisect_left
from collections import defaultdict
from datetime import UTC, datetime, timezone
from functools import cache
from importlib.resources import files
from typing import NamedTuple
from zoneinfo import ZoneInfo

import pytest

from harness.paths import BIN
from harness.waiting import TIMEOUT_SECONDS
from harness.xtask import xtask

HOUR, DAY = 3600, 86400
# A past year, on which releases of the tz database agree.
YEAR = tuple(int(datetime(year, 1, 1, tzinfo=UTC).timestamp()) for year in (2024, 2025))
# The library and zoneinfo both read this pinned copy of the database. We have our own.
DATABASE = files("tzdata") / "zoneinfo"
ZONES = [name for name in (files("tzdata") / "zones").read_text().split() if name != "Factory"]

SKIP_MIDNIGHT = ["America/Santiago", "America/Havana", "Africa/Cairo"]
ODD_ZONES = [
    *SKIP_MIDNIGHT,
    "Australia/Lord_Howe",  # Changes by half an hour.
    "Antarctica/Troll",  # Changes by two hours.
    "America/Nuuk",  # Skips the last hour of a day.
    "Africa/Casablanca",  # Goes back for Ramadan.
    "Europe/Dublin",  # Its standard time is its summer's.
    "Asia/Kathmandu",  # 5:45 ahead.
    "Pacific/Chatham",  # Changes at 2:45.
    "Asia/Almaty",  # Went back for good, and so repeated the last hour of 29 February.
    "America/New_York",
]
DESCRIPTORS = ["@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly"]


class Field(NamedTuple):
    low: int
    high: int
    names: tuple[str, ...] = ()


MINUTES, HOURS, DAYS = Field(0, 59), Field(0, 23), Field(1, 31)
MONTHS = Field(1, 12, ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"))
WEEKDAYS = Field(0, 6, ("sun", "mon", "tue", "wed", "thu", "fri", "sat"))
FIELDS = [MINUTES, HOURS, DAYS, MONTHS, WEEKDAYS]


class Question(NamedTuple):
    """Asks for the ticks later than `after`, up to and including `until`."""

    cron: str
    zone: str = "UTC"
    after: int = YEAR[0]
    until: int = YEAR[1]


def as_json(questions):
    return json.dumps([each._asdict() for each in questions])


def library(questions):
    """The library's ticks for each question, or None where it refuses."""
    done = subprocess.run(
        [BIN / "cron"],
        input=as_json(questions),
        env={"ZONEINFO": str(DATABASE)},
        capture_output=True,
        text=True,
        timeout=TIMEOUT_SECONDS,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.fixture
def ours(tmp_path):
    def ask(questions):
        (tmp_path / "questions.json").write_text(as_json(questions))
        done = xtask("ticks", tmp_path / "questions.json")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return ask


@cache
def zone_named(name):
    with (DATABASE / name).open("rb") as file:
        return ZoneInfo.from_file(file, name)


def local(instant, zone):
    return datetime.fromtimestamp(instant, zone_named(zone))


def offset(instant, zone):
    return int(local(instant, zone).utcoffset().total_seconds())


def change_between(early, late, zone):
    """The first second that has the offset of `late`."""
    return early + bisect_left(range(early, late), True, key=lambda each: offset(each, zone) == offset(late, zone))


@cache
def changes(zone):
    days = range(YEAR[0], YEAR[1], DAY)
    return [change_between(day, day + DAY, zone) for day in days if offset(day, zone) != offset(day + DAY, zone)]


def instant_of(reading, zone):
    """When the zone's clocks first show `reading`, or else jump over it."""
    shown = datetime.fromtimestamp(reading, UTC).replace(tzinfo=zone_named(zone))
    first, second = int(shown.timestamp()), int(shown.replace(fold=1).timestamp())
    return first if first <= second else change_between(second, first, zone)


def designed(questions):
    """For each question, the ticks that we should have in order, each with the first local time that it is for."""
    in_utc = []
    for cron, zone, after, until in questions:
        # No change is of more than two hours.
        span = after + offset(after, zone) - 3 * HOUR, until + offset(until, zone) + 3 * HOUR
        in_utc.append(Question(cron, "UTC", *span))
    for asked, readings in zip(questions, library(in_utc), strict=True):
        ticks = {instant_of(reading, asked.zone): reading for reading in reversed(readings)}
        yield {tick: ticks[tick] for tick in sorted(ticks) if asked.after < tick <= asked.until}


def variables(tick, reading, zone):
    """`$(date)` and `$(time)`. A tick that the clocks pushed into the next day is given in the offset before."""
    time = local(tick, zone)
    if time.date() != datetime.fromtimestamp(reading, UTC).date():
        time = time.astimezone(timezone(local(tick - 1, zone).utcoffset()))
    return [str(time.date()), time.isoformat().replace("+00:00", "Z")]


def assert_as_designed(questions, answers):
    for asked, answer, expected in zip(questions, answers, designed(questions), strict=True):
        assert answer is not None, asked
        assert answer["forwards"] == list(expected), asked
        assert answer["backwards"] == list(reversed(expected)), asked
        if expected:
            first = min(expected)
            assert answer["variables"] == variables(first, expected[first], asked.zone), asked


def differences(questions, answers):
    """The zones in which the library's ticks are not ours, by the reason. Fails on a difference that has none."""
    apart = [
        (asked, tick, tick in theirs)
        for asked, answer, theirs in zip(questions, answers, library(questions), strict=True)
        for tick in sorted(set(answer["forwards"]) ^ set(theirs))
    ]
    asked_again = library([asked._replace(after=tick - 1, until=tick) for asked, tick, _ in apart])
    found = defaultdict(set)
    for (asked, tick, is_theirs), again in zip(apart, asked_again, strict=True):
        if is_theirs and local(tick, asked.zone).fold:
            reason = "repeated"
        elif not is_theirs and offset(tick, asked.zone) > offset(tick - 1, asked.zone):
            reason = "skipped"
        else:
            # The library's search loses its place at some changes. Asked a second before the tick, it agrees with us.
            assert again == ([] if is_theirs else [tick]), (asked, local(tick, asked.zone))
            reason = "the library contradicts itself"
        found[reason].add(asked.zone)
    return found


def upsets_the_library(zone):
    """Whether the zone's clocks skip a midnight, or change off the hour or by a part of one."""
    for change in changes(zone):
        before, after = change + offset(change - 1, zone), change + offset(change, zone)
        if before % HOUR or after % HOUR or (before < after and before % DAY == 0):
            return True
    return False


def value(dice, field, number):
    if field.names and dice.random() < 0.4:
        return dice.choice([str.lower, str.upper, str.title])(field.names[number - field.low])
    return dice.choice(["{}", "{}", "{:02}"]).format(number)


def any_entry(dice, field):
    low, high = (value(dice, field, each) for each in sorted(dice.choices(range(field.low, field.high + 1), k=2)))
    step = dice.choice([1, 2, 3, dice.randint(1, field.high + 5)])
    return dice.choice([low, high, f"{low}-{high}", f"{low}-{high}/{step}", f"{low}/{step}", f"*/{step}", f"?/{step}"])


def any_field(dice, field, stars):
    if dice.random() < stars:
        return dice.choice("***?")
    return ",".join(any_entry(dice, field) for _ in range(dice.choice([1, 1, 2, 3])))


def one_or_two(dice, field, likely):
    """A field of few values, which keeps a year's ticks few."""
    first, second = dice.choice(likely), dice.randint(field.low, field.high)
    forms = [f"{first},{second}", f"{first}-{min(first + 1, field.high)}", f"{first}/{field.high // 2 + 1}"]
    return dice.choice(forms) if dice.random() < 0.2 else value(dice, field, first)


def sparse_line(dice):
    """A line with few ticks a day, most of them at the hours at which clocks change."""
    times = [one_or_two(dice, MINUTES, [0, 15, 30, 45, 59]), one_or_two(dice, HOURS, [0, 0, 1, 2, 2, 3, 12, 23])]
    return " ".join([*times, *(any_field(dice, field, stars=0.55) for field in FIELDS[2:])])


def any_line(dice):
    return " ".join(any_field(dice, field, stars=0.4) for field in FIELDS)


def that_fire(lines):
    """The lines that name a day which exists. 2024 has every such day."""
    at_noon = [Question("0 12 " + line.split(maxsplit=2)[2]) for line in lines]
    return [line for line, ticks in zip(lines, library(at_noon), strict=True) if ticks]


@pytest.mark.parametrize("count", [400, pytest.param(1500, marks=pytest.mark.full)])
def test_a_year_of_generated_lines_and_zones(ours, count):
    dice = random.Random(count)
    lines = that_fire([sparse_line(dice) for _ in range(count)])
    questions = [Question(line, dice.choice(dice.choice([ODD_ZONES, ZONES]))) for line in [*lines, *DESCRIPTORS]]

    answers = ours(questions)

    assert_as_designed(questions, answers)
    found = differences(questions, answers)
    assert sorted(found) == ["repeated", "skipped", "the library contradicts itself"]
    assert [zone for zone in found["the library contradicts itself"] if not upsets_the_library(zone)] == []
    assert len(lines) > 0.95 * count


def test_frequent_lines_from_moments_around_each_change(ours):
    """A search that begins or ends inside a repeated hour must know which of the two it is in."""
    dice = random.Random(1)
    questions = []
    for zone in ODD_ZONES:
        for change in changes(zone):
            moments = [change + each for each in (-2 * HOUR, -HOUR, -1, 0, 1, 1799, HOUR - 1, HOUR, 2 * HOUR)]
            questions.append(Question("* * * * *", zone, change - HOUR, change + 3 * HOUR))
            for moment in moments:
                line = f"{any_field(dice, MINUTES, stars=0)} {any_field(dice, HOURS, stars=0.7)} * * *"
                questions += [Question(line, zone, moment, moment + HOUR), Question(line, zone, moment - HOUR, moment)]

    answers = ours(questions)

    assert_as_designed(questions, answers)
    assert differences(questions, answers)["repeated"] == set(ODD_ZONES) - {"Asia/Kathmandu"}


def test_every_zone_is_known_in_any_case_and_nothing_else_is(ours):
    questions = [Question("0 12 1 1,7 *", zone) for zone in ZONES]
    answers = ours(questions)
    assert_as_designed(questions, answers)
    assert differences(questions, answers) == {}

    # On purpose: the library looks for a file of that name.
    in_lower_case = [each._replace(zone=each.zone.lower()) for each in questions]
    assert ours(in_lower_case) == answers
    assert library([Question("@daily", "europe/dublin")]) == [None]

    wrong = [Question("@daily", zone) for zone in ["Dublin", "Europe", "Europe/Dublim", "CEST", "+01:00", "UTC+1"]]
    assert ours(wrong) == library(wrong) == [None] * len(wrong)


def damaged(dice, line):
    """The line with one character added, dropped or replaced, or with one field from another dialect."""
    if dice.random() < 0.2:
        fields = line.split()
        fields[dice.randrange(5)] = dice.choice(["L", "15W", "1#2", "5L", "H", "7", "0", "60", "MONDAY", "", "* *"])
        return " ".join(fields)
    at = dice.randrange(len(line) + 1)
    return line[:at] + dice.choice(["", *"0379*?/-,+ \tx@"]) + line[at + dice.randrange(2) :]


def is_odd(line):
    """Whether it has a slip that the library lets through: an empty entry, `*-5`, `+5` or a number of five digits."""
    entries = [entry for field in line.split() for entry in field.split(",")]
    return any(re.search(r"^$|^[*?]-|\+|\d{5}", entry) for entry in entries)


def test_the_same_lines_are_accepted_but_for_slips_and_those_that_never_fire(ours):
    dice = random.Random(2)
    lines = [damaged(dice, any_line(dice)) for _ in range(3000)]
    lines += [damaged(dice, f"0 0 {dice.randint(29, 31)} {dice.choice([2, 4, 6])} *") for _ in range(200)]
    lines += ["", "@", "@reboot", "@Daily", "@daily 5", "@every", "@every day", *DESCRIPTORS]
    questions = [Question(line, until=YEAR[0] + HOUR) for line in lines]

    theirs, answers = library(questions), ours(questions)

    parsed = [line for line, ticks in zip(lines, theirs, strict=True) if ticks is not None]
    plain = [line for line in parsed if not is_odd(line)]
    expected = {*DESCRIPTORS, *that_fire([line for line in plain if line not in DESCRIPTORS])}
    accepted = {asked: answer for asked, answer in zip(questions, answers, strict=True) if answer}
    assert {asked.cron for asked in accepted} == expected
    assert_as_designed(list(accepted), list(accepted.values()))
    # Each way to be refused has come up, and so has being accepted.
    assert len(lines) - 1000 > len(parsed) > len(set(plain)) > len(expected) > 300
    assert len(parsed) > len(plain)


def test_an_interval_and_a_zone_in_the_line_are_refused_on_purpose(ours):
    """`@every` counts from whenever it is asked, so its ticks have no times by which to name their runs."""
    every = [Question("@every 1h", after=YEAR[0] + late, until=YEAR[0] + HOUR + late) for late in (0, 7)]
    assert library(every) == [[YEAR[0] + HOUR], [YEAR[0] + HOUR + 7]]
    zoned = [Question(f"{prefix}=Europe/Dublin 0 2 * * *") for prefix in ("TZ", "CRON_TZ")]
    assert ours([*every, *zoned]) == [None] * 4
