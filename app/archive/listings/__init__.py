"""Reading a broadcast's channel and air time from a file's name or a catalogue's cell."""
