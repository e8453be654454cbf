from datetime import datetime

import pytest

from app.archive.listings.names import read_name


@pytest.mark.parametrize(
    ("name", "channel", "aired_at"),
    [
        ("2011_04_04-Telejornal-1.mp4", "Telejornal", "2011-04-04"),
        ("2011_05_06-Telejornal-1", "Telejornal", "2011-05-06"),
        ("2011_05_06-19_59_01-Jornal da Tarde-2.TS", "Jornal da Tarde", "2011-05-06 19:59:01"),
        ("RTP1_20110506_2000.ts", "RTP1", "2011-05-06 20:00"),
        ("SIC-20110506200015.ts", "SIC", "2011-05-06 20:00:15"),
        ("2011-05-06T2000+0100 TVI.mkv", "TVI", "2011-05-06 20:00+01:00"),
        ("2011.05.06-TVI-9h30.mkv", "TVI", "2011-05-06 09:30"),
        ("25-04-2011 TVI.mp3", "TVI", "2011-04-25"),
        ("2011-05-06.mp3", None, "2011-05-06"),
        ("2011-05-06 20.00 - Evening news - nowhere tv.mp4", "Nowhere TV", "2011-05-06 20:00"),
        ("2011-05-06 8:30 PM TVI.mp4", "TVI", "2011-05-06 20:30"),
        ("2011-05-06 08.30 pm TVI.mp4", "TVI", "2011-05-06 20:30"),
        ("2011-05-06 at 8.30.15\u202fPM.mov", None, "2011-05-06 20:30:15"),
        ("TVI_20110506_1215AM.ts", "TVI", "2011-05-06 00:15"),
        ("2011-05-06-TVI-8pm.ts", "TVI", "2011-05-06 20:00"),
        ("2011-05-06 8:30-9:00 PM TVI.ts", "TVI", "2011-05-06 20:30"),
        ("2011-05-06T2000-0500 CNN.mkv", "CNN", "2011-05-06 20:00-05:00"),
        ("2011-05-06T07:00:00-08:00 CNN.mkv", "CNN", "2011-05-06 07:00-08:00"),
        ("CNN_20110506_2000-0500.ts", "CNN", "2011-05-06 20:00-05:00"),
        ("RTP1_20110506_2000-2100.ts", "RTP1", "2011-05-06 20:00"),
        ("RTP1_20110506_0800-0900.ts", "RTP1", "2011-05-06 08:00"),
        ("RTP1_20110506_2000-1.ts", "RTP1", "2011-05-06 20:00"),
        ("RTP1_20110506_2000-100.ts", "RTP1", "2011-05-06 20:00"),
        ("RTP1_20110506_080000-090000.ts", "RTP1", "2011-05-06 08:00"),
        ("2011-05-06 8.30 p.m. TVI.mp4", "TVI", "2011-05-06 20:30"),
        ("2011-05-06 8-9 PM TVI.ts", "TVI", "2011-05-06 20:00"),
        ("2011-05-06 11am-1pm TVI.ts", "TVI", "2011-05-06 11:00"),
        ("2011-05-06 20:00 \u2013 21:00 TVI.ts", "TVI", "2011-05-06 20:00"),
        ("2011-05-06 07:00 -0800 CNN.ts", "CNN", "2011-05-06 07:00-08:00"),
        ("2011-05-06 20:00 +0100 TVI.ts", "TVI", "2011-05-06 20:00+01:00"),
        ("2011-05-06T2000-05 CNN.ts", "CNN", "2011-05-06 20:00-05:00"),
        ("2011-05-06T2000\u22120500 CNN.ts", "CNN", "2011-05-06 20:00-05:00"),
        ("2011-05-06T20_00_00-05_00 CNN.ts", "CNN", "2011-05-06 20:00-05:00"),
        ("CNN_2011-05-06T20:00:00.123-05:00.ts", "CNN", "2011-05-06 20:00-05:00"),
        ("2011-05-06 2000 UTC-5 CNN.ts", "CNN", "2011-05-06 20:00-05:00"),
        ("CNN_20110506_2000-2100_UTC.ts", "CNN", "2011-05-06 20:00Z"),
        ("interview.mp4", None, None),
        ("take 123456789.wav", None, None),
    ],
)
def test_a_clear_name_is_read(name, channel, aired_at):
    listing = read_name(name, ["Nowhere TV"])
    assert (listing.channel, listing.doubt) == (channel, None)
    assert listing.aired_at == (aired_at and datetime.fromisoformat(aired_at))


@pytest.mark.parametrize(
    ("name", "left_out", "doubt"),
    [
        ("03-04-2011-TVI.mp4", "aired_at", "day or the month first"),
        ("2011_13_45-TVI.mp4", "aired_at", "not a date"),
        ("2011_25_04-TVI.mp4", "aired_at", "not a date"),
        ("2011_04_04 repeated 2011_04_05.mp4", "aired_at", "more than one date"),
        ("2011_04_04-RTP1-Telejornal.mp4", "channel", "which part is the channel"),
        ("VID_20110404_200000.mp4", "channel", "which part is the channel"),
        ("Interview with the mayor 2011-04-04.mp4", "channel", "which part is the channel"),
    ],
)
def test_an_ambiguous_name_is_not_guessed(name, left_out, doubt):
    listing = read_name(name)
    assert getattr(listing, left_out) is None
    assert doubt in listing.doubt


def test_a_stated_order_settles_day_and_month():
    assert read_name("03-04-2011-TVI.mp4", order="dmy").aired_at.month == 4
    assert read_name("03-04-2011-TVI.mp4", order="mdy").aired_at.month == 3


def test_a_date_alone_is_not_taken_for_midnight():
    assert read_name("2011_04_04-Telejornal-1.mp4").details().date_only
    assert not read_name("RTP1_20110404_0000.mp4").details().date_only
