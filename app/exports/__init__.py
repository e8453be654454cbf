"""Segments and reports as files: CSV, JSON, RTTM and WebVTT."""
