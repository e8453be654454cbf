from typing import Annotated

from fastapi import APIRouter, Query

from app.archive.words.schemas import QuoteFilter, QuoteOut
from app.archive.words.search import Search
from app.core.paging import Page
from app.core.schemas import Id
from app.features.quotes import export, saved, summary
from app.features.quotes.schemas import SearchIn, SearchOut, Summary
from app.web.access import any_user
from app.web.dependencies import PagingDep, SessionDep, UserDep, ZoneDep
from app.web.downloads import CsvResponse, Separator, csv_download, file_stem

router = APIRouter(tags=["Quotes"])
Wanted = Annotated[QuoteFilter, Query()]


class QuoteExport(QuoteFilter):
    separator: Separator = "comma"


@router.get("/quotes")
def search_quotes(wanted: Wanted, session: SessionDep, paging: PagingDep, zone: ZoneDep) -> Page[QuoteOut]:
    """The sentences that match, the latest first. Case and accents are ignored."""
    return Search(session, wanted, zone).page(paging)


@router.get("/quotes/summary")
def summarise_quotes(wanted: Wanted, session: SessionDep, zone: ZoneDep) -> Summary:
    """How many match on each day, and which shows of the period have no words yet."""
    gaps = summary.gaps_of(session, wanted, zone)
    return Summary(**dict(summary.counts_of(Search(session, wanted, zone))), without_words=gaps)


@router.get("/quotes.csv", response_class=CsvResponse)
def export_quotes(wanted: Annotated[QuoteExport, Query()], session: SessionDep, zone: ZoneDep) -> CsvResponse:
    Search(session, wanted, zone)  # so that a refusal comes before the download begins
    return csv_download(
        file_stem("quotes", wanted.q), export.COLUMNS, export.rows(wanted, zone), wanted.separator
    )


@router.post("/searches", status_code=201)
@any_user
def save_search(session: SessionDep, user: UserDep, wanted: SearchIn) -> SearchOut:
    """A feed or an alert destination can then follow it."""
    return SearchOut.model_validate(saved.save(session, user, wanted))


@router.get("/searches")
def list_searches(session: SessionDep, paging: PagingDep) -> Page[SearchOut]:
    return saved.listing(session, paging).map(SearchOut.model_validate)


@router.delete("/searches/{search_id}", status_code=204)
@any_user
def delete_search(session: SessionDep, user: UserDep, search_id: Id) -> None:
    """Its feeds and alerts end."""
    saved.delete(session, user, search_id)
