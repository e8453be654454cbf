"""Voices that have no name yet: grouped across shows, and searched for by example."""
