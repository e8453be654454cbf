"""How times, durations and counts are written."""

from datetime import date


def clock(ms: float) -> str:
    """A position in a show, as a player gives it: 4:05, 1:04:05."""
    minutes, seconds = divmod(int(ms // 1000), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def duration(ms: float) -> str:
    """A length of time in its two largest units: 4.2 s, 3 min 20 s, 12 h 5 min."""
    if ms < 59_950:
        return f"{round(ms / 1000, 1):g} s"
    minutes, seconds = divmod(round(ms / 1000), 60)
    hours, minutes = divmod(minutes, 60)
    if hours:
        return f"{hours:,} h {minutes} min" if minutes else f"{hours:,} h"
    return f"{minutes} min {seconds} s" if seconds else f"{minutes} min"


def percent(fraction: float, digits: int = 0) -> str:
    return f"{fraction:.{digits}%}"


def confidence(fraction: float) -> str:
    """Never rounded up to 100%: only a person is certain."""
    return ">99%" if fraction > 0.99 else percent(fraction)


def plural(count: int, noun: str, nouns: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"


def initials(name: str) -> str:
    letters = [word[0] for word in name.split() if word[0].isalpha()] or [name[:1]]
    return (letters[0] + (letters[-1] if len(letters) > 1 else "")).upper()


def written(when: date, date_only: bool, with_zone: bool = False) -> str:
    """4 Jan 2027, 14:05; or the day alone."""
    layout = "%b %Y" if date_only else "%b %Y, %H:%M %Z" if with_zone else "%b %Y, %H:%M"
    return f"{when.day} {when:{layout}}"


def excerpt(text: str, letters: int = 280) -> str:
    """The opening words, with a mark if there are more."""
    return text if len(text) <= letters else text[:letters].rsplit(" ", 1)[0] + " …"
