"""What a worker keeps loaded: the networks and the gallery."""
