"""The manual's pages, so that a test runs what they print.

offline/test_manual.py looks for each call of `blocks`, and fails if a page has commands that none asks for. So give
the page and the heading as literals.
"""

import re
from textwrap import dedent

from harness.manifests import Object, parse
from harness.paths import REPOSITORY

_FENCED = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.DOTALL | re.MULTILINE)


def every() -> list[str]:
    """Their paths in the repository."""
    found = [*REPOSITORY.glob("*.md"), REPOSITORY / "examples/README.md", *REPOSITORY.glob("docs/**/*.md")]
    return sorted(str(each.relative_to(REPOSITORY)) for each in found)


def sections(page: str) -> dict[str, str]:
    """The text under each heading of the first two levels, by that heading with its hashes."""
    parts = (each.partition("\n") for each in re.split(r"\n(?=## )", (REPOSITORY / page).read_text()))
    return {heading: text for heading, _, text in parts}


def fenced(text: str, *languages: str) -> list[str]:
    return [dedent(block) for _, language, block in _FENCED.findall(text) if language in languages]


def prose(text: str) -> str:
    """All but the fenced blocks."""
    return _FENCED.sub("", text)


def blocks(page: str, heading: str | None = None, language: str = "sh") -> list[str]:
    """Those of one section, or else of the whole page."""
    return fenced(sections(page)[heading] if heading else (REPOSITORY / page).read_text(), language)


def settings() -> Object:
    """The EnvironmentConfig that the manual's claims run under."""
    (block,) = blocks("docs/tasks/guardrails.md", "# Set the guardrails", "yaml")
    (config,) = parse(block)
    return config
