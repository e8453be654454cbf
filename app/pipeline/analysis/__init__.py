"""The stage that describes a show, matches it and publishes its segments."""

JOB = "analyse"
