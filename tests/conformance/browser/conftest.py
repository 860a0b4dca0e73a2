"""A browser, and the two ways of hosting the page."""

import sys
from collections.abc import Iterator
from pathlib import Path

import pytest
from playwright.sync_api import Browser, expect, sync_playwright

from browser.playground import PATIENCE_MS, Playground
from harness.paths import BIN, FUNCTION_EMR, SITE, WORK
from harness.processes import Server, new_port


# Not for the session: Playwright runs an event loop, which other tests must not find.
@pytest.fixture(scope="module")
def chromium() -> Iterator[Browser]:
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=BIN / "chromium", args=["--disable-gpu"])
        yield browser
        browser.close()


@pytest.fixture
def server() -> Iterator[Server]:
    """`function-emr playground`, with the page that is built into it."""
    port = new_port()
    server = Server([FUNCTION_EMR, "playground", f"--address=127.0.0.1:{port}"], WORK / f"playground-{port}.log")
    server.wait_for_port(port)
    yield server
    server.kill()


@pytest.fixture
def static_url(tmp_path: Path) -> Iterator[str]:
    """The files of `make site`, two folders down on a host that knows nothing of them."""
    (tmp_path / "tools").mkdir()
    (tmp_path / "tools/emr").symlink_to(SITE)
    port = new_port()
    command = [sys.executable, "-m", "http.server", "--bind=127.0.0.1", f"--directory={tmp_path}", str(port)]
    server = Server(command, WORK / f"static-{port}.log")
    server.wait_for_port(port)
    yield f"http://127.0.0.1:{port}/tools/emr/"
    server.kill()


@pytest.fixture
def tab(chromium: Browser) -> Iterator[Playground]:
    """A tab with nothing in it yet. An uncaught error in its page fails the test."""
    context = chromium.new_context(viewport={"width": 1440, "height": 900})
    playground = Playground(context.new_page())
    yield playground
    context.close()
    assert playground.errors == []


@pytest.fixture
def playground(tab: Playground, server: Server) -> Playground:
    """It shows the example `wordcount`."""
    tab.open(f"http://127.0.0.1:{server.port}/#wordcount")
    return tab
