"""The engine: segments shows, describes voices and matches them. No web, database or queue."""
