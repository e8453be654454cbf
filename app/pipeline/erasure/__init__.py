"""The stage that erases what describes a deleted speaker."""

JOB = "erase"
