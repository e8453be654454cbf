"""The classic engine's log odds that a segment is a speaker's."""

from celebvoices.arrays import Floats, sum_by
from celebvoices.description import Description


def log_odds(scores: Floats, description: Description) -> Floats:
    seconds, voices = description.seconds[:, None], description.voices
    own = scores.mean(axis=0)
    voice = (sum_by(voices, own * seconds) / (sum_by(voices, seconds) + 1e-6))[voices]
    odds: Floats = (own + voice) - 7
    return odds
