"""The /media routes, which serve the pages' player."""
