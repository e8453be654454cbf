"""The stage that writes down what is said."""

JOB = "transcribe"
PREPARING_JOB = "prepare_words"
FOLLOWING_JOB = "follow_segments"
