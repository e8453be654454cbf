"""The review queue, and the precision that reviews measure."""
