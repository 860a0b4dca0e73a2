"""The releases and the binary under test, on the recordings of crossplane-on-eks's real Compositions too."""

from offline.test_released_manifests import *  # noqa: F403
