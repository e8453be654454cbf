"""Receiving large files: in one multipart request, or resumably by tus."""
