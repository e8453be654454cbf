import csv
import io

from celebvoices.base.messages import Message
from tests.airings import AWKWARD_NAME, air, enrol


def rows(response, separator=","):
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig")), delimiter=separator))


def test_a_show_in_each_format_names_only_those_who_count(client):
    ze, ana = enrol(AWKWARD_NAME), enrol("Ana")
    show = air([(ze, 1.5, 4, "named"), (ana, 4, 6, "suggested")], title=AWKWARD_NAME)
    files = {
        kind: client.get(f"/api/v1/shows/{show}/export.{kind}") for kind in ("csv", "json", "rttm", "vtt")
    }
    for kind, response in files.items():
        assert f'filename="1-1-b-Ze-b.{kind}"' in response.headers["content-disposition"]
        assert "Ana" not in response.text and "unknown-2" in response.text
    assert [(row["speaker"], row["duration"]) for row in rows(files["csv"])] == [
        (f"'{AWKWARD_NAME}", "2.500"),
        ("unknown-2", "2.000"),
    ]
    assert files["json"].json()["segments"][0]["speaker"] == AWKWARD_NAME
    assert files["rttm"].text.split()[3:8] == ["1.500", "2.500", "<NA>", "<NA>", "=1+1_<b>Zé</b>"]
    assert "<b>" not in files["vtt"].text


def test_a_failed_show_does_not_export_as_silence(client):
    show = air([], status="failed", error=Message("file_empty"))
    response = client.get(f"/api/v1/shows/{show}/export.rttm")
    assert response.status_code == 409 and "The file is empty." in response.text


def test_a_speakers_segments_carry_their_time_on_air(client, configure):
    configure(time_zone="Europe/Lisbon")
    ze, ana = enrol(AWKWARD_NAME), enrol("Ana")
    air([(ze, 60, 62.5, "confirmed"), (ana, 0, 9, "named")], "2024-07-01T19:00Z", channel="@One")
    [row] = rows(client.get(f"/api/v1/speakers/{ze}/export.csv?separator=semicolon"), ";")
    wanted = {
        "aired_at": "2024-07-01 20:01:00",
        "utc_offset": "UTC+01:00",
        "seconds": "2,500",
        "channel": "'@One",
    }
    assert wanted.items() <= row.items()
    [segment] = client.get(f"/api/v1/speakers/{ze}/export.json").json()["segments"]
    assert (segment["speaker"], segment["aired_at"]) == (AWKWARD_NAME, "2024-07-01T20:01:00+01:00")
    assert client.get(f"/api/v1/speakers/{enrol('Rui')}/export.json").json() == {"segments": []}
