"""What every page and route shares: access, templates, uploads and error responses."""
