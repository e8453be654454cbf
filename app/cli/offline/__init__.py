"""Commands that work on files alone, with no server or database."""
