"""Servers, their ports and their logs."""

import fcntl
import os
import signal
import socket
import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from harness.paths import SUITE, WORK
from harness.waiting import TIMEOUT_SECONDS, wait_for

Command = Sequence[str | Path]

# Below the kernel's ephemeral range, so that no client's socket takes one.
FIRST_PORT = 20000
# The name of the lock, and of the group of tests, for programs whose ports cannot be chosen.
DEFAULT_PORTS = "default-ports"


@contextmanager
def exclusive(name: str) -> Iterator[None]:
    """Holds a lock that all of pytest's workers share."""
    with (WORK / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def new_port() -> int:
    """A port that is never given out again. The suite has its network to itself."""
    with exclusive("ports"):
        counter = WORK / "last-port"
        port = int(counter.read_text()) + 1 if counter.exists() else FIRST_PORT
        counter.write_text(str(port))
        return port


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def unread_bytes(port: int) -> int:
    """How much has been sent to the server on `port` that it has not read."""
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()[1:]]
    return sum(int(row[4].partition(":")[2], 16) for row in rows if row[1].endswith(f":{port:04X}"))


def last_lines(log: Path, count: int = 20, containing: str = "") -> str:
    lines = log.read_text(errors="replace").splitlines()
    return "\n".join([line[:600] for line in lines if containing in line][-count:])


class Server:
    """A running program, whose output goes to `log`."""

    # Known once `wait_for_port` has returned.
    port: int

    def __init__(self, command: Command, log: Path, environment: Mapping[str, str] | None = None) -> None:
        self.command = command
        self.log = log
        self._environment = {**os.environ, **(environment or {})}
        self.start()

    def start(self) -> None:
        with self.log.open("ab") as output:
            self._process = subprocess.Popen(
                self.command,
                cwd=SUITE,
                env=self._environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def terminate(self) -> None:
        """Sends SIGTERM, and does not wait."""
        self._process.terminate()

    def exit_status(self) -> int | None:
        """None while it runs."""
        return self._process.poll()

    def wait_for_exit(self) -> int:
        return self._process.wait(TIMEOUT_SECONDS)

    def cpu_seconds(self) -> float:
        """User and system time so far."""
        fields = Path(f"/proc/{self._process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def resident_mib(self) -> float:
        pages = int(Path(f"/proc/{self._process.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 2**20

    @contextmanager
    def frozen(self) -> Iterator[None]:
        self._process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._process.send_signal(signal.SIGCONT)

    def wait_until(self, what: str, probe: Callable[[], object]) -> None:
        """Like `wait_for`, but gives up as soon as the program exits."""

        def alive_and_done() -> object:
            if (status := self._process.poll()) is not None:
                raise RuntimeError(f"{self.command[0]} exited with {status}:\n{last_lines(self.log)}")
            return probe()

        wait_for(f"{what} (see {self.log})", alive_and_done)

    def wait_for_port(self, port: int) -> None:
        self.wait_until(f"port {port} to open", lambda: is_listening(port))
        self.port = port


@contextmanager
def insecure_function(program: Command) -> Iterator[str]:
    """Runs a function without TLS, as Crossplane's CLI calls one. Gives its address."""
    port = new_port()
    address = f"127.0.0.1:{port}"
    server = Server([*program, "--insecure", f"--address={address}"], WORK / f"runner-{port}.log")
    try:
        server.wait_for_port(port)
        yield address
    finally:
        server.kill()
