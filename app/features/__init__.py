"""A package for each thing that users do. None imports another, and `app.wiring` lists them."""
