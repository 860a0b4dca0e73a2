"""The admission policies, on a control plane that had crossplane-on-eks's real XRDs and Compositions first."""

from live.test_admission import *  # noqa: F403
