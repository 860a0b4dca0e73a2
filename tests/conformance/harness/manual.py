"""What a release's manual shows: its commands, flags, manifests and names."""

import re
import shlex
from pathlib import Path

from harness.manifests import Object, parse
from harness.pages import fenced, prose

COMMAND = re.compile(r"^(?:\$ )?(?:dist/)?function-emr (.*)", re.MULTILINE)


class Manual:
    """README.md, docs/ and examples/README.md under `source`."""

    def __init__(self, source: Path) -> None:
        pages = [source / "README.md", source / "examples/README.md", *sorted(source.glob("docs/**/*.md"))]
        self._text = "\n".join(page.read_text() for page in pages)
        self._prose = prose(self._text)

    def blocks(self, *languages: str) -> list[str]:
        return fenced(self._text, *languages)

    def manifests(self) -> list[Object]:
        """Whole objects, and parts of them."""
        return [document for block in self.blocks("yaml") for document in parse(block)]

    def commands(self) -> list[list[str]]:
        """The arguments of each `function-emr` in a block, up to a pipe or an ampersand."""
        lines = [line for block in self.blocks("sh", "console", "text") for line in COMMAND.findall(block)]
        return [shlex.split(re.split(r" [|&>]", line)[0], comments=True) for line in lines]

    def subcommands(self) -> set[str]:
        return set(re.findall(r"^\| `function-emr ([a-z]+)", self._prose, re.MULTILINE))

    def flags(self) -> dict[str, set[str]]:
        """Each flag that is mentioned, ours or not, with whatever on the same line could be its value."""
        found: dict[str, set[str]] = {}
        for line in self._prose.splitlines():
            words = [word for span in spans(line) for word in span.split()]
            for flag in filter(re.compile(r"--?[a-z][a-z-]*").fullmatch, words):
                found.setdefault(flag, set()).update(word for word in words if not word.startswith("-"))
        return found

    def rows(self, heading: str, after: str = "") -> list[list[str]]:
        """The cells of the tables whose first column has that heading, or of the first such table after a text."""
        tables = re.findall(rf"^\| {heading} \|.*\n.*\n((?:\|.*\n)+)", self._prose[self._prose.index(after) :], re.M)
        return [row.strip("| ").split(" | ") for table in tables[: 1 if after else None] for row in table.splitlines()]

    def names(self) -> set[str]:
        """Every word that is set as code, and so every field that a reader could know of."""
        return set(re.findall(r"\w+", " ".join([*spans(self._prose), *self.blocks("sh", "yaml")])))


def spans(text: str) -> list[str]:
    """What is set as code."""
    return re.findall(r"`([^`\n]+)`", text)
