"""Running the service: health, metrics, checks, backup and restore."""
