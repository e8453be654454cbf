"""The stage that makes what browsers play: playback copies, frames and the sound of samples."""

JOB = "playback"

RECIPE = "encoding 1"
"""Changes when copies that were made before should be made again with their show's next analysis."""
