from datetime import datetime

from pydantic import Field

from app.core.schemas import Schema


class FeedOut(Schema):
    id: int
    speaker_id: int | None
    search_id: int | None
    created_by: str
    created_at: datetime


class NewFeed(FeedOut):
    url: str = Field(description="Holds the token. Given only now: just a hash of it is kept.")
