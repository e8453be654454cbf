"""From audio to a description of its voices."""
