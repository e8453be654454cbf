"""The home page, and what any page must say so that missing results never pass for silence."""
