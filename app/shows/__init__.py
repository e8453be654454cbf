"""Shows: accepting them, analysing them and keeping their files."""
