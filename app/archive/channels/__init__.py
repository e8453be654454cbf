"""Channels, and the names that they go by."""
