from app.archive.tables.segments import Segment
from app.archive.tables.shows import Show
from app.archive.tables.speakers import Speaker
from app.features.shows.timeline import OWN_LANES, lanes_of


def test_speakers_lead_and_a_crowd_of_voices_shares_one_lane(session):
    show = Show(title="", search_title="", recency=0, filename="", sha256="", size_bytes=0, source="")
    speaker = Speaker(name="Ada", search_name="ada")

    def turn(start_ms, duration_ms, **who):
        times = {"start_ms": start_ms, "end_ms": start_ms + duration_ms, "duration_ms": duration_ms}
        session.add(Segment(show=show, recency=0, **times, **who))

    for voice in range(150):
        turn(voice * 10_000, 1000 + voice, voice=voice)
    turn(5000, 500, speaker=speaker, status="named")
    turn(6000, 700, speaker=speaker, status="suggested")
    session.flush()

    ada, most_heard, *_, crowd = lanes = lanes_of(session, show.id)
    assert (ada.name, ada.speech_ms, ada.has_suggestions) == ("Ada", 500, True)
    assert most_heard.name == "Voice 150"
    assert crowd.name == f"{150 - OWN_LANES} other voices"
    assert [start for _, start, *_ in crowd.turns] == [voice * 10_000 for voice in range(150 - OWN_LANES)]
    assert sum(len(lane.turns) for lane in lanes) == 152
