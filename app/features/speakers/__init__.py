"""Enrolling speakers, and each one's page."""
