"""Searching what was said. Pages, the API, exports, feeds and alerts all come through here."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy import ColumnElement, Select, and_, func, or_, select, true
from sqlalchemy.orm import Session, aliased, joinedload

from app.archive.channels.names import asked_channel
from app.archive.segments.schemas import AirFilter
from app.archive.segments.writing import on_air
from app.archive.tables.segments import Segment
from app.archive.tables.shows import Show
from app.archive.tables.speakers import Group, Membership, Speaker
from app.archive.tables.words import Quote, SavedSearch
from app.archive.words.index import matching
from app.archive.words.keys import TENTH, first_key, key_of, moment_of
from app.archive.words.schemas import QuoteFilter, QuoteOut, WordOut
from app.archive.words.terms import Phrase, Query, channel_label, parse, speaker_label
from app.core.errors import Invalid
from app.core.paging import Page, Paging
from app.core.records import fetch
from app.core.settings import get_settings

MOST_COUNTED = 10_000
_DAY_ONLY_SLACK_SECONDS = 50 * 3600
"""A show known only by its day may last 24 hours, and zones are up to 26 apart."""


def filter_of(saved: SavedSearch, show_id: int | None = None) -> QuoteFilter:
    return QuoteFilter(
        q=saved.q,
        speaker_id=saved.speaker_id,
        group_id=saved.group_id,
        channel=saved.channel,
        show_id=show_id,
    )


class Search:
    def __init__(self, session: Session, wanted: QuoteFilter, zone: ZoneInfo | None = None) -> None:
        self._session, self._wanted = session, wanted
        self.zone = wanted.zone or zone or get_settings().time_zone
        self._typed = parse(wanted.q or "")
        spells = self._spells()
        labels = [[Phrase((label,)) for label in own] for own in self._labels(spells)]
        query = Query([*self._typed.wanted, *labels], self._typed.excluded)
        if query.excluded and not query.wanted:
            raise Invalid("Add a word to look for, or choose a speaker, beside what you exclude.", field="q")
        found, self._key = matching(session, query)
        conditions = *self._bounds(), self._aired(wanted), self._as_member(spells)
        self._found: Select[Any] = found.where(*conditions).order_by(self._key.desc())

    def _spells(self) -> Sequence[Membership]:
        if not self._wanted.group_id:
            return []
        group = fetch(self._session, Group, self._wanted.group_id)
        return self._session.scalars(select(Membership).filter_by(group_id=group.id)).all()

    def _labels(self, spells: Sequence[Membership]) -> Iterator[list[str]]:
        """A quote needs one from each list. No id is 0."""
        session, wanted = self._session, self._wanted
        if wanted.speaker_id:
            yield [speaker_label(fetch(session, Speaker, wanted.speaker_id).id)]
        if wanted.channel:
            channel = asked_channel(session, wanted.channel)
            yield [channel_label(channel.id if channel else 0)]
        if wanted.group_id:
            yield sorted({speaker_label(spell.speaker_id) for spell in spells}) or [speaker_label(0)]

    def _as_member(self, spells: Sequence[Membership]) -> ColumnElement[bool]:
        """What the labels cannot say: that the speaker was in the group on that day."""
        by_days: dict[tuple[date | None, date | None], list[int]] = {}
        for spell in spells:
            by_days.setdefault((spell.first_day, spell.last_day), []).append(spell.speaker_id)
        if by_days.keys() <= {(None, None)}:
            return true()
        own = aliased(Quote)
        days = (AirFilter.model_construct(first_day=first, last_day=last) for first, last in by_days)
        members = (
            and_(own.speaker_id.in_(ids), self._aired(each))
            for each, ids in zip(days, by_days.values(), strict=True)
        )
        return select(or_(*members)).where(own.id == self._key).scalar_subquery()

    def _aired(self, days: AirFilter) -> ColumnElement[bool]:
        """A show of which only the day is known goes by that day, and an undated one is in no period."""
        since, until = days.period(self.zone)
        if not (since or until):
            return true()
        timed = and_(
            Show.aired_at.is_not(None),
            self._key >= first_key(since.timestamp()) if since else true(),
            self._key < first_key(until.timestamp()) if until else true(),
        )
        by_day = Show.aired_on.between(days.first_day or date.min, days.last_day or date.max)
        return (
            select(func.coalesce(by_day, timed))
            .where(Show.id == self._key % TENTH)
            .correlate_except(Show)
            .scalar_subquery()
        )

    def _bounds(self) -> list[ColumnElement[bool]]:
        """These let the index skip to the period or the show."""
        since, until = self._wanted.period(self.zone)
        bounds = []
        if since:
            bounds.append(self._key >= first_key(since.timestamp() - _DAY_ONLY_SLACK_SECONDS))
        if until:
            bounds.append(self._key < first_key(until.timestamp() + _DAY_ONLY_SLACK_SECONDS))
        if self._wanted.show_id:
            show = fetch(self._session, Show, self._wanted.show_id)
            last = key_of(show, show.duration_ms or 0) + 100 * TENTH
            bounds += [self._key.between(key_of(show, 0), last), self._key % TENTH == show.id]
        return bounds

    def page(self, paging: Paging) -> Page[QuoteOut]:
        """The latest first."""
        position = paging.position(int)
        items, last = self.before(position and min(max(position[0], 0), 2**63 - 1), paging.limit)
        return Page(items=items, next=paging.link(last) if last else None)

    def before(self, key: Any, limit: int) -> tuple[list[QuoteOut], int | None]:
        """Some matches, and the key before which there are more."""
        found = self._found if key is None else self._found.where(self._key < key)
        ids = self._session.scalars(found.limit(limit + 1)).all()
        quotes = self._session.scalars(
            select(Quote).where(Quote.id.in_(ids[:limit])).order_by(Quote.id.desc())
        ).all()
        items = described(self._session, quotes, self._typed)
        if self._wanted.speaker_id or self._wanted.group_id:
            # After a large change the labels follow a moment later, and until then must name nobody wrongly.
            items = [
                item for item, quote in zip(items, quotes, strict=True) if item.speaker_id == quote.speaker_id
            ]
        return items, ids[limit - 1] if len(ids) > limit else None

    def by_day(self) -> tuple[Counter[date | None], bool]:
        """How many of the latest `MOST_COUNTED` matches aired on each day, and whether those are all."""
        keys = self._session.scalars(self._found.limit(MOST_COUNTED + 1)).all()
        untimed = select(Show.id, Show.aired_on).where(
            or_(Show.aired_at.is_(None), Show.aired_on.is_not(None))
        )
        days = dict(self._session.execute(untimed).all())
        # Every zone's midnight falls on a quarter of an hour.
        quarter, origin = 9000 * TENTH, first_key(0)
        counts: Counter[date | None] = Counter(
            days[key % TENTH] for key in keys[:MOST_COUNTED] if key % TENTH in days
        )
        quarters = Counter(
            (key - origin) // quarter for key in keys[:MOST_COUNTED] if key % TENTH not in days
        )
        for number, count in quarters.items():
            counts[moment_of(origin + number * quarter).astimezone(self.zone).date()] += count
        return counts, len(keys) <= MOST_COUNTED


def described(session: Session, quotes: Sequence[Quote], query: Query | None = None) -> list[QuoteOut]:
    theirs = select(Segment).where(Segment.id.in_({quote.segment_id for quote in quotes}))
    segments = {each.id: each for each in session.scalars(theirs.options(joinedload(Segment.speaker)))}
    shows = {
        each.id: each
        for each in session.scalars(select(Show).where(Show.id.in_({q.show_id for q in quotes})))
    }
    base_url, items = get_settings().base_url, []
    for quote in quotes:
        show, segment, words = shows[quote.show_id], segments.get(quote.segment_id or 0), quote.words
        speaker, start, end = segment and segment.counted_speaker, quote.start_ms / 1000, quote.end_ms / 1000
        marks = query.marks([word.text for word in words]) if query and query.wanted else [False] * len(words)
        items.append(
            QuoteOut(
                show_id=show.id,
                show_title=show.title,
                channel=show.channel_name,
                aired_at=on_air(show, quote.start_ms),
                date_only=show.date_only,
                aired_on=show.aired_on,
                segment_id=quote.segment_id,
                speaker_id=speaker.id if speaker else None,
                speaker_name=speaker.name if speaker else None,
                speaker_confirmed=bool(segment and segment.status == "confirmed"),
                start=start,
                end=end,
                text=quote.text,
                checked=quote.is_checked,
                words=[
                    WordOut(start=word.start_ms / 1000, end=word.end_ms / 1000, text=word.text, matches=mark)
                    for word, mark in zip(words, marks, strict=True)
                ],
                url=f"{base_url}/shows/{show.id}?t={start}&end={end}",
            )
        )
    return items
