"""The service: pages, API and command line over the same services."""
