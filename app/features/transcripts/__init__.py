"""A show's transcript: reading, correcting, citing and exporting it, and switching words on."""
