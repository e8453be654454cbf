"""The `celebvoices` command. Each module here adds its `commands`."""
