"""Reading a log that is still being written."""

from collections.abc import Callable, Iterable
from pathlib import Path
from threading import Lock
from typing import Generic, TypeVar

T = TypeVar("T")


class Log(Generic[T]):
    """Tests poll logs of many megabytes, so `parse` is given each line only once."""

    def __init__(self, path: Path, parse: Callable[[str], Iterable[T]]) -> None:
        self._path = path
        self._parse = parse
        self._entries: list[T] = []
        self._offset = 0
        self._lock = Lock()

    def entries(self) -> list[T]:
        """All so far, oldest first."""
        with self._lock, self._path.open("rb") as file:
            file.seek(self._offset)
            # What follows the last newline is still being written.
            lines, newline, _ = file.read().rpartition(b"\n")
            self._offset += len(lines + newline)
            self._entries += self._parse(lines.decode())
            return list(self._entries)
