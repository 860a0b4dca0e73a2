"""Fixtures, and the report of a failed scenario."""

import re
import zlib
from collections.abc import Generator, Iterator
from pathlib import Path

import pytest

from harness import packages, report
from harness.crank import Crank
from harness.inputs import Inputs, own
from harness.paths import FUNCTION_EMR, WORK
from harness.processes import Server, exclusive, new_port
from harness.scenario import Scenario
from harness.stack import Stack


@pytest.fixture(scope="session")
def runner() -> Iterator[str]:
    """The address of the binary under test, serving without TLS."""
    port = new_port()
    address = f"127.0.0.1:{port}"
    server = Server(
        [FUNCTION_EMR, "--insecure", f"--address={address}", "--metrics-address="], WORK / f"runner-{port}.log"
    )
    server.wait_for_port(port)
    yield address
    server.kill()


@pytest.fixture(scope="session")
def crank(runner: str) -> Crank:
    return Crank(runner)


@pytest.fixture(scope="session")
def inputs() -> Inputs:
    return own()


@pytest.fixture(scope="session")
def stack() -> Stack:
    """The stack that scenarios share. The first worker to ask starts it, and it ends with `run`."""
    stack = Stack(WORK / "stack")
    with exclusive("stack"):
        if not stack.folder.exists():
            stack.start()
            stack.install_from_source()
            (stack.folder / "started").touch()
    if not (stack.folder / "started").exists():
        pytest.fail("the stack did not start; the first error says why", pytrace=False)
    return stack


@pytest.fixture
def scenario(stack: Stack, request: pytest.FixtureRequest) -> Iterator[Scenario]:
    scenario = Scenario(stack, _short_name(request))
    yield scenario
    scenario.close()


@pytest.fixture
def bare_scenario(request: pytest.FixtureRequest) -> Iterator[Scenario]:
    """A scenario on a stack of its own, with nothing of ours installed."""
    name = _short_name(request)
    stack = Stack(WORK / name)
    try:
        stack.start()
        yield Scenario(stack, name)
    finally:
        stack.stop()


@pytest.fixture
def pushed(tmp_path: Path) -> Iterator[packages.Pushed]:
    with packages.in_a_registry(tmp_path) as pushed:
        yield pushed


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    result = yield
    if result.failed and result.when == "call":
        for fixture in getattr(item, "funcargs", {}).values():
            if isinstance(fixture, Scenario):
                try:
                    result.sections.extend(report.sections(fixture))
                except Exception as error:  # A broken stack must not hide the failure itself.
                    result.sections.append(("the rest could not be read", repr(error)))
    return result


def _short_name(request: pytest.FixtureRequest) -> str:
    """A DNS label, unique to the test, that can be recognised in a log."""
    words = re.sub(r"[^a-z0-9]+", "-", request.node.name.lower().removeprefix("test_"))
    return f"{words[:20].strip('-')}-{zlib.crc32(request.node.nodeid.encode()):08x}"
