"""The product as people use it: a real server, worker and Chromium."""
