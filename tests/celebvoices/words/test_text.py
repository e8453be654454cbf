import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from celebvoices.words.numbers import in_digits
from celebvoices.words.passages import LONGEST, Passage, cut_passages
from celebvoices.words.spelling import Piece, language_of, words_of
from celebvoices.words.text import Word, owners, text_of
from celebvoices.words.trust import Trust
from celebvoices.words.windows import GAP_STEPS, STEPS, pack


def timed(text):
    return [Word(100 * n, 100 * n + 90, word) for n, word in enumerate(text.split())]


@pytest.mark.parametrize(
    ("language", "spoken", "written"),
    [
        (
            "en",
            "up four point six percent, or point four percentage points",
            "up 4.6%, or 0.4 percentage points",
        ),
        ("en", "one hundred thirty six million dollars in Q one", "$136_million in Q1"),
        ("en", "In twenty sixteen, twenty-five thousand people came.", "In 2016, 25,000 people came."),
        ("en", "One of three told me a hundred times, first of all", None),
        ("en", "two million three hundred thousand, and seven billion", "2,300,000, and 7 billion"),
        (
            "en",
            "at that point one man left at ten, twenty stayed",
            "at that point one man left at 10, 20 stayed",
        ),
        ("en", "a hundred and ten on the twenty-first", "110 on the 21st"),
        ("fr", "un homme a quatre-vingt-dix ans et cinq pour cent", "un homme a 90 ans et 5_%"),
        ("pt", "dois mil e vinte e três, cem por cento, um dia", "2023, 100%, um dia"),
        ("es", "treinta y dos millones y el tres por ciento", "32 millones y el 3%"),
        ("de", "zwölf Tage, vierundzwanzig Stunden, drei Prozent", "zwölf Tage, 24 Stunden, 3 Prozent"),
        ("pl", "dwadzieścia pięć", None),
    ],
)
def test_numbers_are_written_as_in_a_newspaper(language, spoken, written):
    assert text_of(in_digits(timed(spoken), language)) == (written or spoken).replace("_", "\u00a0")


def test_a_number_lasts_as_long_as_its_words():
    assert in_digits(timed("up forty two percent now"), "en")[1] == Word(100, 390, "42%")


def test_marks_join_their_words_and_take_no_time():
    texts = ["▁«", "▁Qu", "oi", "▁?", "<unk>", "▁up", ".", "1", "%"]
    words = words_of([Piece(text, 8 * n, 8 * n + 8, 1) for n, text in enumerate(texts)])
    assert words == [(80, 240, "«\u00a0Quoi\u00a0?"), (400, 520, "up"), (520, 640, "0.1%")]


def test_a_sentence_gives_its_language():
    assert [language_of(text) for text in ("O governo não caiu ontem.", "El gobierno no cayó ayer.")] == [
        "pt",
        "es",
    ]


def test_a_word_goes_to_the_voice_that_holds_the_floor_or_else_the_nearest():
    words = [Word(at, at + 100, "a") for at in (1000, 4900, 5300, 6900, 9000)]
    assert owners(words, [(900, 1200), (0, 5000), (5500, 6500)]) == [1, 1, 2, 2, None]


def test_a_poor_passage_is_kept_only_among_good_ones_and_a_hopeless_one_never():
    def pieces(chance, count):
        return [Piece("a", 0, 1, chance)] * count

    good, foreign = Trust(), Trust()
    good.note(0, pieces(0.97, 200))
    foreign.note(0, pieces(0.6, 200))
    for trust in (good, foreign):
        trust.note(1, pieces(0.72, 15))
        trust.note(2, pieces(0.98, 30))
    assert [trust.accepts(1, pieces(0.72, 15)) for trust in (good, foreign)] == [True, False]
    assert [trust.accepts(2, pieces(0.98, 30)) for trust in (good, foreign)] == [True, True]
    assert not good.accepts(0, pieces(0.5, 8))


@given(st.lists(st.tuples(st.integers(0, 9000), st.integers(25, 5000), st.integers(0, 3)), max_size=8))
def test_passages_lie_apart_fit_the_encoder_and_leave_out_no_turn(drawn):
    turns = [Passage(start, start + frames, voice) for start, frames, voice in drawn]
    passages = cut_passages(turns, lambda spans: np.zeros((spans[0][1] - spans[0][0]) * 160), 14_000)
    times = np.zeros(14_000, int)
    for passage in passages:
        times[passage.start : passage.end] += 1
        assert 0 < passage.frames <= LONGEST
    assert times.max() <= 1
    assert all((times[turn.start : turn.end] == 0).sum() < 48 for turn in turns)


def test_a_long_turn_is_cut_at_its_pause():
    sound = np.random.default_rng(0).standard_normal(3000 * 160)
    sound[1800 * 160 : 1824 * 160] = 0
    passages = cut_passages(
        [Passage(0, 3000, 0)], lambda spans: sound[spans[0][0] * 160 : spans[0][1] * 160], 3000
    )
    assert passages == [(0, 1812, 0), (1812, 3000, 0)]


@given(st.lists(st.integers(1, STEPS), max_size=20))
def test_every_utterance_has_a_place_out_of_reach_of_the_others(lengths):
    places = {}
    for window in pack(lengths):
        own = sorted((place.start, place.stop) for place in window.places.values())
        assert all(one[1] + GAP_STEPS <= other[0] for one, other in zip(own, own[1:], strict=False))  # noqa: RUF007
        assert own[-1][1] <= STEPS
        places |= window.places
    assert [places[n].stop - places[n].start for n in range(len(lengths))] == lengths
