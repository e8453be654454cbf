import csv
import io
import re

import pytest

from app.core.csv_writing import DIALECTS, csv_chunks
from app.core.subtitles import Cue, srt, webvtt
from app.web.downloads import attachment, file_stem

NAME = "=1+1 <b>Zé</b>"


def written(row, dialect="comma"):
    return "".join(csv_chunks(["a", "b"], [row], DIALECTS[dialect]))


@pytest.mark.parametrize(
    "text", [NAME, "+1", "-1", "@SUM(1)", " =1", "\t=1", "a;=1", "a,=1", 'a;"=1', "a\n=1"]
)
@pytest.mark.parametrize("saved_with", ["comma", "semicolon"])
@pytest.mark.parametrize("split_on", [",", ";"])
def test_no_cell_is_a_formula_whichever_separator_the_reader_assumes(text, saved_with, split_on):
    rows = csv.reader(io.StringIO(written([1, text], saved_with), newline=""), delimiter=split_on)
    assert not [cell for row in rows for cell in row if cell.lstrip().startswith(("=", "+", "-", "@"))]


def test_csv_is_marked_as_utf8_and_leaves_ordinary_text_and_numbers_alone():
    assert written(["Jean-Luc, Sócrates", 1.5]) == '\ufeffa,b\r\n"Jean-Luc, Sócrates",1.500\r\n'
    assert written([None, 1.5], "semicolon") == "\ufeffa;b\r\n;1,500\r\n"


def test_webvtt_escapes_markup_and_cue_arrows():
    text = webvtt([Cue(3_600_001, 3_661_000, "<i>\n\n-->", "<b>Zé</b>\n\n--> &")])
    name = "&lt;b&gt;Zé&lt;/b&gt; --&gt; &amp;"
    assert text == f"WEBVTT\n\n01:00:00.001 --> 01:01:01.000\n<v {name}>&lt;i&gt;\n--&gt;\n"


def test_srt_holds_no_markup():
    text = srt([Cue(1, 2000, "<b>{\\an8}\n\n-->")])
    assert text.startswith("1\n00:00:00,001 --> 00:00:02,000\n")
    assert text.count("\n\n") == text.count("-->") == 1
    assert not set("<{}\\") & set(text)


@pytest.mark.parametrize("name", [NAME, '../"x"\r\nSet-Cookie: a', "習近平" * 99, "..."])
def test_a_download_name_holds_nothing_but_words(name):
    header = attachment(file_stem(name), "csv")["Content-Disposition"]
    assert re.fullmatch(
        r"attachment; filename=\"[\w-]+\.csv\"; filename\*=UTF-8''[\w%-]+\.csv", header, re.ASCII
    )
