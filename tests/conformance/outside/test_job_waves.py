"""The waves of other people's job claims. A module apart, since its tests share one worker."""

from offline.test_job_waves import *  # noqa: F403
