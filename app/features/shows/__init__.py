"""Adding, listing and looking at shows."""
