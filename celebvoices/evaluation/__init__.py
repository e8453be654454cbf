"""Measuring the classifiers on recordings whose speakers are known."""
