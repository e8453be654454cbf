"""The stage that decides names from stored descriptions. It reads no audio."""

JOB = "match"
