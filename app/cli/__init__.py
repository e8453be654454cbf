"""The `celebvoices` command. A feature adds its own in `commands.py`."""
