"""How far the stages have come, so that missing results never pass for silence."""
