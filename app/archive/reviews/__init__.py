"""What people decided about segments. It outlasts every rerun."""
