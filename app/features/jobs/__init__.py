"""Looking at jobs, and retrying or cancelling them."""
