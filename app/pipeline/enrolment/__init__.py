"""The stage that turns samples into speaker models."""

JOB = "enrol"
AGAIN_JOB = "describe"
