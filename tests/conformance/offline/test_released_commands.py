"""The commands, flags and metrics in each release's manual work with the binary under test.

The settings that they name first get the edits that CHANGELOG.md gives.
"""

import re
import shutil
import subprocess

import pytest
import requests

from harness.manifests import read_one, write
from harness.manual import Manual, spans
from harness.paths import FUNCTION_EMR, SITE, WORK
from harness.processes import Server, new_port
from harness.releases import RELEASES
from harness.waiting import TIMEOUT_SECONDS
from offline import changelog

pytestmark = pytest.mark.parametrize("release", RELEASES, ids=str)

# Defaults that mean what they did. The empty settings of 05ed5f4 were unrestricted.
REWORDED = {"an empty one": "the observed one, or else unrestricted"}


def run(binary, *arguments, cwd=None):
    return subprocess.run([binary, *arguments], cwd=cwd, capture_output=True, text=True, timeout=TIMEOUT_SECONDS)


def serves(arguments):
    return arguments[0] == "playground" or arguments[0].startswith("-")


def test_each_command_ends_as_it_did(release, inputs, tmp_path):
    # The files that the manual leaves to its reader.
    shutil.copytree(release.source / "examples", tmp_path / "examples")
    for name in ("claim.yaml", "settings.yaml"):
        shutil.copy(release.source / "examples/wordcount" / name, tmp_path)
    for name in ("cluster.yaml", "export.yaml"):
        shutil.copy(inputs.recording("running"), tmp_path / name)
    commands = [each for each in Manual(release.source).commands() if not serves(each)]

    def ends(binary):
        done = {" ".join(each): run(binary, *each, cwd=tmp_path) for each in commands}
        return {command: (each.returncode, bool(each.stdout)) for command, each in done.items()}

    old = ends(release.binary)
    assert ends(FUNCTION_EMR) != old
    for path in tmp_path.rglob("settings.yaml"):
        config = read_one(path)
        write(path, [config | {"data": changelog.for_one_team(changelog.with_modes(config["data"]))}])

    assert ends(FUNCTION_EMR) == old
    assert set(old.values()) == {(0, True), (1, True)}
    assert {each[0] for each in commands} >= {"plan", "render", "rbac"}


def test_each_command_that_serves_still_does(release):
    commands = [each for each in Manual(release.source).commands() if serves(each)]
    assert commands

    for arguments in commands:
        port = new_port()
        kept = re.sub(r"--address\0[^\0]*\0", "", "\0".join(arguments)).split("\0")
        site = [f"--site={SITE}"] if arguments[0] == "playground" else []
        server = Server([FUNCTION_EMR, *kept, *site, f"--address=127.0.0.1:{port}"], WORK / f"manual-{port}.log")
        try:
            server.wait_for_port(port)
        finally:
            server.kill()


def test_each_flag_is_still_taken_with_its_values_and_has_its_default(release):
    manual = Manual(release.source)
    mentioned, taken, defaults = manual.flags(), [], {}
    for command in [[], *([each] for each in sorted(manual.subcommands()))]:
        usage = run(release.binary, *command, "--help")
        assert usage.returncode == run(FUNCTION_EMR, *command, "--help").returncode == 0, command
        for flag in sorted(mentioned.keys() & set(re.findall(r"(?<=\s)--?[a-z][a-z-]*", usage.stdout))):
            # The release itself says which of the words near a flag are values of it.
            tries = [[*command, flag, *value] for value in [[], ["1"], *([each] for each in sorted(mentioned[flag]))]]
            taken += [(flag, each) for each in tries if run(release.binary, *each, "--help").returncode == 0]
            defaults[*command, flag] = [REWORDED.get(each, each) for each in default_of(flag, usage.stdout)]

    assert [each for _, each in taken if run(FUNCTION_EMR, *each, "--help").returncode != 0] == []
    assert {key: default_of(key[-1], run(FUNCTION_EMR, *key[:-1], "--help").stdout) for key in defaults} == defaults
    listed = {span.split()[0] for row in manual.rows("Flag") for span in spans(row[0])}
    assert listed and listed - {flag for flag, _ in taken} == set()
    assert any(defaults.values())
    assert run(FUNCTION_EMR, "plan", "--no-such-flag", "--help").returncode != 0


def default_of(flag, usage):
    entries = re.split(r"\n +(?=-[a-zA-Z], --|--[a-z])", usage)
    own = [each for each in entries if flag in re.split(r"[\s,]+", each)[:2]]
    return re.findall(r"\[default: (.*?)\]", "".join(own))


def test_each_metric_is_still_served(release):
    listed = {span for row in Manual(release.source).rows("Metric") for span in spans(row[0])}
    port = new_port()
    flags = ["--insecure", "--address=127.0.0.1:0", f"--metrics-address=127.0.0.1:{port}"]
    server = Server([FUNCTION_EMR, *flags], WORK / f"manual-{port}.log")
    try:
        server.wait_for_port(port)
        page = requests.get(f"http://127.0.0.1:{port}/metrics", timeout=TIMEOUT_SECONDS).text
    finally:
        server.kill()

    served = {name.removesuffix("_bucket") for name in re.findall(r"^\w+", page, re.MULTILINE)}
    assert listed and listed - served == set()
