"""Speaking time: who spoke for how long, by speaker, group, channel, day and time band."""
