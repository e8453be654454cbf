"""From descriptions to names: galleries, evidence and the decision. It needs no audio."""
