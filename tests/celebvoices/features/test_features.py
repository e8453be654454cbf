import numpy as np
import pytest
from scipy import linalg, signal, stats

from celebvoices.classic.frontend import normalised, voiced_frames
from celebvoices.features import degrade, plp
from celebvoices.features.filterbank import filterbank
from celebvoices.features.spectrum import is_narrowband


@pytest.fixture
def sound():
    """A second of noise with one resonance, near 1 kHz."""
    noise = np.random.default_rng(1).normal(0, 0.01, 16_000)
    return signal.lfilter([1], [1, -1.7, 0.85], noise).astype(np.float32)


def plp_by_the_book(frame):
    """One frame, step by step: a linear solve for Levinson's recursion, a long FFT for the cepstral one."""
    power = abs(np.fft.rfft(frame * signal.get_window("hamming", 320, fftbins=False), 512)) ** 2
    barks = 6 * np.arcsinh(np.fft.rfftfreq(512, 1 / 16_000) / 600)
    bands = []
    for centre in np.linspace(6 * np.arcsinh(200 / 600), 6 * np.arcsinh(7400 / 600), 22):
        z, f = barks - centre, 600 * np.sinh(centre / 6)
        curve = np.select([z < -0.5, z > 0.5], [10 ** (z + 0.5), 10 ** (-2.5 * (z - 0.5))], 1)
        loudness = f**4 * (f**2 + 1200**2) / ((f**2 + 400**2) ** 2 * (f**2 + 3100**2))
        bands.append((loudness * curve @ power) ** (1 / 3))
    bands[0], bands[-1] = bands[1], bands[-2]
    r = np.fft.ifft(bands + bands[-2:0:-1]).real
    a = linalg.solve(linalg.toeplitz(r[:19]), r[1:20])
    cepstrum = 2 * np.fft.irfft(-np.log(abs(np.fft.rfft(np.r_[1, -a], 4096))))
    return np.r_[cepstrum[1:20] * np.arange(1, 20), np.log(power.sum())]


@pytest.mark.parametrize("frame", [1, 40, 98])
def test_plp_equals_the_textbook_steps(sound, frame):
    window = sound[frame * 160 - 80 : frame * 160 + 240]
    assert plp.plp(sound)[frame] == pytest.approx(plp_by_the_book(window), abs=2e-3)


def test_a_second_gives_a_hundred_frames_of_sixty(sound):
    assert voiced_frames(sound).shape == (100, 60)


def test_deltas_of_a_parabola():
    t = np.arange(20.0)
    frames = plp.with_deltas(t[:, None] ** 2)[4:-4]
    assert frames[:, 1] == pytest.approx(2 * t[4:-4])
    assert frames[:, 2] == pytest.approx(2)


def test_warping_gives_the_normal_deviate_of_each_rank():
    frames = np.random.default_rng(2).exponential(size=(300, 3)).astype(np.float32)
    expected = stats.norm.ppf((stats.rankdata(frames, axis=0) - 0.5) / 300)
    assert normalised(frames) == pytest.approx(expected, abs=1e-3)


def test_silence_gives_finite_features():
    assert np.isfinite(normalised(voiced_frames(np.zeros(1600, np.float32)))).all()


def test_filterbank_equals_kaldis_steps(sound):
    frame = sound[50 * 160 - 120 : 50 * 160 + 280].astype(float)
    frame -= frame.mean()
    frame = (frame - 0.97 * np.r_[frame[0], frame[:-1]]) * (
        0.5 - 0.5 * np.cos(2 * np.pi * np.arange(400) / 399)
    ) ** 0.85
    power = abs(np.fft.rfft(frame, 512)) ** 2
    mels = 1127 * np.log(1 + np.fft.rfftfreq(512, 1 / 16_000) / 700)
    edges = np.linspace(1127 * np.log(1 + 20 / 700), mels[-1], 82)
    expected = [np.log(np.interp(mels, edges[band : band + 3], [0, 1, 0]) @ power) for band in range(80)]
    assert filterbank(sound)[50] == pytest.approx(expected, abs=1e-3)


def test_a_telephone_copy_is_narrowband_and_other_copies_are_not(sound):
    random = np.random.default_rng(3)
    assert is_narrowband(degrade.telephone(sound))
    for copy in (degrade.room, degrade.noisy, degrade.over_music, degrade.microphone):
        assert not is_narrowband(copy(sound, random))
