"""What several tests know of the examples."""

NOON = "2026-12-23T12:00:00Z"

# The states of `wordcount`.
AT_THE_START = {
    "policy": "Creating",
    "s3-bucket": "Creating",
    "role": "Waiting",
    "attachment-policy": "Waiting",
    "job-run": "Waiting",
}
