"""Searching what was said, and saving a search."""
