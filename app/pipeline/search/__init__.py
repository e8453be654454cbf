"""The stage that finds a clip's voice among the speakers and in the archive."""
