"""From samples to the frames that the models read. Every feature has a frame each 10 ms."""
