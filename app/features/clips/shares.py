"""Share links: each opens one clip for somebody without an account, until it expires or is revoked."""

from datetime import timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.archive.tables.shows import Show
from app.archive.words.reading import words_in
from app.core.audit import actor_name, audit
from app.core.database import now
from app.core.errors import Gone, NotFound
from app.core.paging import Page, Paging, paginate
from app.core.records import fetch
from app.core.settings import get_settings
from app.features.clips.schemas import NewShare, ShareIn, ShareOut
from app.features.clips.service import Clip, title_of
from app.features.clips.tables import Share
from app.web.credentials import hash_secret, new_secret


def create(session: Session, clip: Clip, wanted: ShareIn) -> NewShare:
    if fetch(session, Show, clip.show_id).media_expired_at:
        raise Gone("This show's media was removed at the end of its retention period.")
    token, (words_start_ms, words_end_ms) = new_secret(), clip.own_ms or (None, None)
    share = Share(
        token_hash=hash_secret(token),
        show_id=clip.show_id,
        start_ms=clip.start_ms,
        end_ms=clip.end_ms,
        words_start_ms=words_start_ms,
        words_end_ms=words_end_ms,
        burns_subtitles=clip.burns_subtitles,
        follows_reviews=wanted.title in (None, " ".join(clip.title[:200].split())),
        title=wanted.title or clip.title,
        created_by=actor_name(session),
        expires_at=now() + timedelta(hours=wanted.expires_in_hours),
    )
    session.add(share)
    session.flush()
    audit(session, "share.create", share.id, share.title)
    url = f"{get_settings().base_url}/share/{token}"
    return NewShare(**dict(ShareOut.model_validate(share)), url=url, media_url=f"{url}/clip.mp4")


def open_link(session: Session, token: str) -> Share:
    share = session.scalar(select(Share).filter_by(token_hash=hash_secret(token)))
    if share is None:
        raise NotFound("This link leads to no clip. Ask its sender for a new one.")
    if share.status != "active":
        ended = "has expired" if share.status == "expired" else "was revoked"
        raise Gone(f"This link {ended}. Ask its sender for a new one.")
    return share


def shared_clip(session: Session, share: Share) -> Clip:
    span = (share.words_start_ms or 0, share.words_end_ms) if share.words_end_ms else None
    words = words_in(session, share.show_id, span) if span else []
    title, is_automatic = (
        title_of(session, share.show, span, words) if span and share.follows_reviews else (share.title, False)
    )
    return Clip(
        share.show_id, share.start_ms, share.end_ms, title, span, words, share.burns_subtitles, is_automatic
    )


def revoke(session: Session, share_id: int) -> None:
    share = fetch(session, Share, share_id)
    share.revoked_at = share.revoked_at or now()
    audit(session, "share.revoke", share.id, share.title)


def listing(session: Session, paging: Paging) -> Page[ShareOut]:
    return paginate(session, select(Share), paging, Share.id, descending=True).map(ShareOut.model_validate)
