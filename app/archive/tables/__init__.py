"""The archive's tables. The packages beside this one hold their rules."""
