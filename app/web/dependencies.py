"""What a route can ask for by annotating a parameter."""

from collections.abc import Iterator
from typing import Annotated
from zoneinfo import ZoneInfo

from fastapi import Depends, Query, Request
from sqlalchemy.orm import Session

from app.core.database import transaction
from app.core.paging import PAGE_SIZE, Paging
from app.web.roles import Actor
from app.web.templating import time_zone


def _session(request: Request) -> Iterator[Session]:
    with transaction() as session:
        session.info["actor"] = request.state.user
        request.state.session = session
        yield session


async def _user(request: Request) -> Actor:
    user: Actor = request.state.user
    return user


async def _zone(request: Request) -> ZoneInfo:
    return time_zone(request)


async def _address(request: Request) -> str:
    return request.client.host if request.client else "unknown"


# Its scope ends before the response is sent, so that a success is never announced ahead of its commit.
SessionDep = Annotated[Session, Depends(_session, scope="function")]
UserDep = Annotated[Actor, Depends(_user)]
AddressDep = Annotated[str, Depends(_address)]
ZoneDep = Annotated[ZoneInfo, Depends(_zone)]


async def _paging(
    request: Request,
    cursor: Annotated[str | None, Query(max_length=2000, description="Set by `next`.")] = None,
    limit: Annotated[int, Query(ge=1, le=1000)] = PAGE_SIZE,
) -> Paging:
    return Paging(cursor, limit, f"{request.url.path}?{request.url.query}")


PagingDep = Annotated[Paging, Depends(_paging)]
