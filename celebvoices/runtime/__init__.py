"""Finding, fetching and compiling networks, and the threads that run them."""
