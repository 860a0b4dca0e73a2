"""Marks that several files of scenarios share."""

import pytest


def on_both_providers(first: int = 1) -> pytest.MarkDecorator:
    """Gives a scenario `provider`, a value for `providers.jobs`.

    It runs with provider-emr on the Crossplane `first`. `full` adds the other Crossplane, and provider-aws on `first`.
    """
    full = [pytest.mark.full]
    cases = [(first, "EMR", []), (3 - first, "EMR", full), (first, "Contrib", full)]
    return pytest.mark.parametrize(
        ("major", "provider"),
        [pytest.param(major, name, marks=marks, id=f"crossplane{major}-{name}") for major, name, marks in cases],
    )
