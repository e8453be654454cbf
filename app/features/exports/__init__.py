"""A show's segments as a file: CSV, JSON, RTTM or WebVTT."""
