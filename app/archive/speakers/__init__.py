"""Enrolled speakers, their samples, photos and groups."""
