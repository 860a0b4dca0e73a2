"""The licence notices in the images and on the site, checked against the programs that they come with."""

import os
import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest

from harness.packages import files_of
from harness.paths import FUNCTION_EMR, PROVIDER_EMR, REPOSITORY, SITE

NOTICES = "THIRD-PARTY-NOTICES.txt"
SOURCES = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo")) / "registry/src"
RUST, GLIBC = "The Rust standard library", "The GNU C Library"
# They build or test the programs, and are in none.
TOOLS = {"cc", "cranelift-codegen", "serde_derive", "syn", "tempfile", "wasm-bindgen-cli-support"}


@dataclass
class Product:
    program: bytes
    licence: str
    notices: str

    def entries(self) -> dict[str, str]:
        """What is said under each component's title."""
        listing, _ = self.notices.split("\n======== Text 1 ========\n")
        return dict(re.findall(r"(?m)^(\S.*)\n((?:  .*\n)+)", listing))

    def crates(self) -> set[str]:
        return {title.replace(" ", "-") for title in self.entries() if re.fullmatch(r"\S+ \d\S+", title)}

    def texts(self) -> dict[str, list[str]]:
        """The words of each text, by its number."""
        _, *parts = re.split(r"\n======== Text (\d+) ========\n", self.notices)
        return {number: text.split() for number, text in zip(parts[::2], parts[1::2], strict=True)}


def read(image, *names):
    files = files_of(image)
    return [stream.read() for name in names if (stream := files.extractfile(name))]


@cache
def in_image(image, name):
    program, licence, notices = read(image, name, "licenses/LICENSE", f"licenses/{NOTICES}")
    return Product(program, licence.decode(), notices.decode())


@pytest.fixture
def products(pushed):
    module = (SITE / "module_bg.wasm").read_bytes()
    return {
        "function": in_image(pushed.function, "function-emr"),
        "provider": in_image(pushed.provider, "provider-emr"),
        "site": Product(module, (SITE / "LICENSE").read_text(), (SITE / NOTICES).read_text()),
    }


@pytest.fixture(params=["function", "provider", "site"])
def product(products, request):
    return products[request.param]


def test_every_crate_that_has_left_its_name_in_the_program_is_listed(product):
    """A crate that can panic leaves the paths of its sources, whatever cargo says of it."""
    linked = {each.decode() for each in re.findall(rb"registry/src/[^/]+/([\w.+-]+)/", product.program)}
    assert len(linked) > 10
    assert linked - product.crates() == set()
    of_rust = {each.decode() for each in re.findall(rb"/rust/deps/([\w-]+)-\d", product.program)}
    assert of_rust
    assert of_rust - set(re.findall(r"[\w-]+", product.entries()[RUST])) == set()


def test_only_locked_crates_are_listed_and_no_tool(product):
    locked = tomllib.loads((REPOSITORY / "Cargo.lock").read_text())["package"]
    allowed = {f"{each['name']}-{each['version']}" for each in locked if "source" in each and each["name"] not in TOOLS}
    assert product.crates() - allowed == set()


def test_each_crate_has_its_own_licence_files_and_no_text_is_there_twice(product):
    assert product.licence == (REPOSITORY / "LICENSE").read_text()
    texts, crates = product.texts(), product.crates()
    assert len({tuple(words) for words in texts.values()}) == len(texts)
    for title, entry in product.entries().items():
        if (crate := title.replace(" ", "-")) in crates:
            given = [texts[number] for number in entry.rpartition("Texts: ")[2].strip().split(", ")]
            files = [
                file for name in ("COPYING", "LICEN[CS]E*", "NOTICE*") for file in SOURCES.glob(f"*/{crate}/{name}")
            ]
            assert all(file.read_text().split() in given for file in files), title
            assert files or "standard text" in entry, title


def test_what_is_no_crate_is_listed_where_it_is_held(products, pushed):
    function, provider, site = products.values()
    assert [GLIBC in each.entries() for each in (function, provider, site)] == [True, True, False]
    for each in (function, provider):
        assert "GNU LESSER GENERAL PUBLIC LICENSE" in each.notices
        # ring's C and assembly.
        assert "BoringSSL" in each.notices
        assert "fiat-crypto" in each.notices
    assert "IANA Time Zone Database" in function.notices
    assert site.crates() < function.crates()
    (certificates,) = read(pushed.provider, "licenses/ca-certificates.txt")
    assert b"Mozilla Public License" in certificates


def test_the_images_have_the_notices_that_lie_beside_the_binaries(products):
    for name, binary in (("function", FUNCTION_EMR), ("provider", PROVIDER_EMR)):
        assert products[name].notices == Path(f"{binary}.notices.txt").read_bytes().decode()
