"""Accepting, editing and deleting shows, and keeping their files."""
