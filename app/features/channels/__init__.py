"""Naming channels, setting their zones and merging them."""
