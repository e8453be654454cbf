from datetime import UTC, datetime, timedelta

import pytest

from app.core.errors import Invalid
from app.features.imports.catalogue import read_catalogue

CLEAN = (
    'file,title,channel,aired_at\na.mp4,"Edição, à noite",RTP1,2011-04-03 20:00\nb.ts,,TVI,2011-05-25 07:30\n'
)
SEMICOLONS = "File name;Title;Channel;Date;Time\na.mp4;Edição, à noite;RTP1;{};20h00\nb.ts;;TVI;{};7.30\n"


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8", order=None):
        (tmp_path / "shows.csv").write_bytes(text.encode(encoding))
        entries = read_catalogue(tmp_path / "shows.csv", order).entries
        return [
            (each.file, each.listing.title, each.listing.channel, each.listing.aired_at) for each in entries
        ]

    return read


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8"),
        (CLEAN.replace("\n", "\r\n"), "utf-8-sig"),
        (f"Catalogue of 2011,,,\n,,,\n{CLEAN},,,\n\n", "cp1252"),
        ("sep=;\n" + SEMICOLONS.format("03/04/2011", "25/05/2011"), "cp1252"),
        (SEMICOLONS.format("4/3/11", "5/25/11").replace(";", "\t"), "utf-16"),
        (SEMICOLONS.format("3 Apr 2011", "May 25, 2011"), "utf-8"),
        (SEMICOLONS.format("40636", "2011-05-25 00:00:00"), "utf-8"),
    ],
)
def test_a_spreadsheets_habits_change_nothing(read, text, encoding):
    assert read(text, encoding) == [
        ("a.mp4", "Edição, à noite", "RTP1", datetime.fromisoformat("2011-04-03 20:00")),
        ("b.ts", None, "TVI", datetime.fromisoformat("2011-05-25 07:30")),
    ]


@pytest.mark.parametrize(
    "cells", ["2011-04-03T20:00+01:00,", "2011-04-03 20:00 UTC+1,", "2011-04-03 8:00 PM,Europe/Lisbon"]
)
def test_an_offset_or_a_zone_is_kept(read, cells):
    [(*_, aired_at)] = read(f"file,aired_at,zone\na.mp4,{cells}")
    assert aired_at == datetime.fromisoformat("2011-04-03T19:00Z")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            SEMICOLONS.format("03/04/2011", "05/06/2011"),
            'line 2: "03/04/2011 20h00" could have.*--date-order',
        ),
        (SEMICOLONS.format("25/04/2011", "04/26/2011"), "one order"),
        ("file,date\na.mp4,April 2011", "lacks its day"),
        ("file,time\na.mp4,20:00", "is not a date"),
        ("file,date\na.mp4,2011-04-03 20:00 IST", "abbreviations"),
        ("file,title\na.mp4,News, late", "line 2 has more cells"),
        ("file,title\n,News", "line 2 names no file"),
        ("file,date,aired_at\n", "mean the same"),
        ("a.mp4,News\n", "heading named file"),
    ],
)
def test_what_is_doubtful_is_refused_with_its_cause(read, text, cause):
    with pytest.raises(Invalid, match=cause):
        read(text)


def test_a_stated_order_settles_the_dates(read):
    assert read("file,date\na.mp4,03/04/2011", order="mdy")[0][-1].month == 3


@pytest.mark.parametrize(
    ("cells", "aired_at"),
    [
        ("2011-04-04 20:00-21:00,", "2011-04-04 20:00"),
        ("2011-04-04T20:00-21:00,", "2011-04-04 20:00"),
        ("2011-04-04,08:00-09:00", "2011-04-04 08:00"),
        ("2011-04-04,23:00-00:00", "2011-04-04 23:00"),
        ("2011-04-04,20.00 \u2013 21.00", "2011-04-04 20:00"),
        ("2011-04-04,2000-2100", "2011-04-04 20:00"),
        ("2011-04-04,20h00-21h00", "2011-04-04 20:00"),
        ("2011-04-04,8:30-9:00 PM", "2011-04-04 20:30"),
        ("2011-04-04,11-1 pm", "2011-04-04 11:00"),
        ("2011-04-04,8.30 pm", "2011-04-04 20:30"),
        ("25-04-2011 8 PM,", "2011-04-25 20:00"),
        ("2011-04-04 20:00-21:00+01:00,", "2011-04-04 20:00+01:00"),
        ("2011-04-04 20:00-05:00,", "2011-04-04 20:00-05:00"),
        ("2011-04-04T07:00-08:00,", "2011-04-04 07:00-08:00"),
        ("2011-04-04 07:00:00-08:00,", "2011-04-04 07:00-08:00"),
        ("2011-04-04,20-21", "2011-04-04 20:00"),
        ("2011-04-04,8-9", "2011-04-04 08:00"),
        ("2011-04-04 2000-2100,", "2011-04-04 20:00"),
        ("2011-04-04 20:00-21,", "2011-04-04 20:00"),
        ("2011-04-04T20:00/21:00,", "2011-04-04 20:00"),
        ("2011-04-04T20:00:00-00:00,", "2011-04-04 20:00Z"),
        ("4-5 April 2011,", "2011-04-04"),
        ("April 4-5 2011,", "2011-04-04"),
        ("25/04/74,", "1974-04-25"),
        ("25 Apr 74,", "1974-04-25"),
        ("25/04/11,", "2011-04-25"),
    ],
)
def test_a_range_means_its_start_and_a_short_year_is_past(read, cells, aired_at):
    assert read(f"file,date,time\na.mp4,{cells}")[0][-1] == datetime.fromisoformat(aired_at)


def test_what_could_be_a_range_or_an_offset_is_settled_by_other_rows_or_refused(read):
    rows = "file,aired_at\na.mp4,2011-04-04 08:00-09:00\n"
    with pytest.raises(Invalid, match=r"line 2: .* range or in an offset"):
        read(rows)
    assert read(rows + "b.mp4,2011-04-04 20:00-21:00")[0][-1] == datetime.fromisoformat("2011-04-04 08:00")


def test_a_night_among_ranges_is_a_range(read):
    rows = read("file,date,time\na.mp4,2011-04-04,22:00-06:00\nb.mp4,2011-04-04,20:00-21:00")
    assert rows[0][-1] == datetime.fromisoformat("2011-04-04 22:00")


def test_a_short_year_never_puts_a_show_in_the_future(read):
    today = datetime.now(UTC).date()
    for day, years_back in ((today, 0), (today + timedelta(days=3), 100)):
        [(*_, aired_at)] = read(f"file,date\na.mp4,{day:%d/%m/%y}", order="dmy")
        assert aired_at.date() == day.replace(year=day.year - years_back)
