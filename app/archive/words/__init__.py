"""What was said: quotes, their corrections, and searching them."""
