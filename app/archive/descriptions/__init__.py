"""What is kept of every voice, and what matching has yet to catch up with."""
