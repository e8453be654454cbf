"""Voiceprints from the CAM++ network."""
