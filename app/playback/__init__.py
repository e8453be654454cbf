"""What the player is served: playback copies of shows, their frames, and the sound of samples."""
