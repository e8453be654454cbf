"""Bringing in files that are already on the server's disks: a folder at a time, or by watching one."""
