"""Fills an empty archive with the demo, through the same services and jobs as a user's files."""

import hashlib
import json
import shutil
from datetime import timedelta

from sqlalchemy import select

from app.archive.shows.service import accept_show
from app.archive.speakers.folders import enrol
from app.archive.speakers.schemas import MembershipIn, SpeakerIn
from app.archive.speakers.service import add_speaker, find_speaker
from app.archive.tables.shows import Show
from app.archive.tables.words import SavedSearch
from app.core.database import now, transaction
from app.core.folders import SpeakerFiles, find_speakers
from app.core.settings import get_settings
from app.features.demo import SUITE

# File, title, channel, and how many hours ago it went out.
SHOWS = [
    ("evening-news.mp4", "Evening News (synthetic)", "Nowhere TV", 1),
    ("morning-radio.opus", "Morning Radio (synthetic)", "Radio Nowhere", 11),
]


def load_demo() -> None:
    """Does nothing once the archive has a show."""
    with transaction() as session:
        if session.scalar(select(Show.id).limit(1)):
            return
        for name, details in json.loads((SUITE / "cast.json").read_bytes()).items():
            groups = [MembershipIn(group=details["group"])] if details["group"] else []
            if not find_speaker(session, name):
                add_speaker(session, SpeakerIn(name=name, role=details["role"], memberships=groups))
    for name, files in find_speakers(SUITE / "speakers").items():
        enrol(name, SpeakerFiles(files.samples, SUITE / "photos" / f"{name}.jpg"))
    this_hour = now().replace(minute=0, second=0, microsecond=0)
    with transaction() as session:
        session.add(SavedSearch(name="The sea wall", q='"sea wall"'))
        for filename, title, channel, hours in SHOWS:
            # A copy, since the installed package may move or go.
            path = get_settings().folder("tmp", "uploads") / filename
            shutil.copyfile(SUITE / "shows" / filename, path)
            sha256 = hashlib.sha256(path.read_bytes()).hexdigest()
            aired_at = this_hour - timedelta(hours=hours)
            accept_show(
                session,
                path,
                filename=filename,
                sha256=sha256,
                title=title,
                channel=channel,
                aired_at=aired_at,
            )
