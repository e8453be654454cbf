"""Stored descriptions against enrolled speakers. No audio is read here."""
