"""Training the background model from many people's speech."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
lazy from sklearn.linear_model import RidgeClassifier

from celebvoices.base.arrays import FRAMES_PER_SECOND, Floats, unit
from celebvoices.base.errors import CelebvoicesError
from celebvoices.classic import gmm, timbre
from celebvoices.classic.background import Background
from celebvoices.classic.frontend import normalised, voiced_frames
from celebvoices.classic.normalisation import z_norms
from celebvoices.classic.packing import Packed, pack
from celebvoices.classic.supervectors import Space, channel_directions
from celebvoices.classic.svm import svm_weights
from celebvoices.features import degrade
from celebvoices.runtime.cores import Cores

MIXTURES = 1024
COHORT = 200
CHANNEL_RANK = 64
MIN_SPEAKERS = 8
SPEECH_FRAMES = 60 * FRAMES_PER_SECOND
UBM_FRAMES = 1_000_000
PAIR_FRAMES = 15 * FRAMES_PER_SECOND
PROBE_FRAMES = 8 * FRAMES_PER_SECOND
SKETCH_FRAMES = 2 * FRAMES_PER_SECOND

type Progress = Callable[[str, float], None]


@dataclass(frozen=True)
class Talker:
    """One background speaker's frames: clean, by telephone, and in a poor place."""

    copies: tuple[Floats, Floats, Floats]
    gender: str | None

    @classmethod
    def hear(cls, speech: Floats, gender: str | None, seed: int) -> Talker:
        phoned, elsewhere = degrade.poor_copies(speech, seed)
        return cls((voiced_frames(speech), voiced_frames(phoned), voiced_frames(elsewhere)), gender)

    def typical(self, index: int) -> Floats:
        """Over many indexes: half clean, a sixth by telephone, a third in poor places."""
        return self.copies[(0, 2, 0, 1, 0, 2)[index % 6]]


def train_background(
    talkers: Sequence[Talker], pool: Cores, progress: Progress, mixtures: int = MIXTURES
) -> Background:
    if len(talkers) < MIN_SPEAKERS:
        raise CelebvoicesError(
            f"Only {len(talkers)} files hold enough speech. Training needs {MIN_SPEAKERS} speakers, "
            f"one to a file, and {2 * COHORT} to be good."
        )
    if not {"f", "m"} <= {talker.gender for talker in talkers}:
        raise CelebvoicesError("Training needs both female and male voices.")
    each = UBM_FRAMES // len(talkers)
    frames = [normalised(talker.typical(index)) for index, talker in enumerate(talkers)]
    thinned = np.vstack([own[:: max(len(own) // each, 1)] for own in frames])
    ubm = gmm.train(thinned, mixtures, pool.map, lambda share: progress("Training the UBM", share))

    plain = Space(ubm, np.zeros((0, ubm.means.size), np.float32))
    copies = np.zeros((len(talkers), 3, ubm.means.size), np.float32)
    for index, talker in enumerate(talkers):
        heard = pool.map(lambda copy: ubm.statistics(normalised(copy[:PAIR_FRAMES])), talker.copies)
        copies[index] = [plain.supervectors(stats) for stats in heard]
        progress("Learning channels", (index + 1) / len(talkers))
    differences = (copies[:, 1:] - copies[:, :1]).reshape(-1, ubm.means.size)
    space = Space(ubm, channel_directions(differences, min(CHANNEL_RANK, len(talkers) // 4)))

    progress("Building cohorts", 0)
    models, probed = _cohorts(talkers)
    impostors = Packed([pack(ubm.statistics(normalised(talker.copies[0]))) for talker in models])
    probes = Packed(
        [pack(ubm.statistics(normalised(t.typical(i)[:PROBE_FRAMES]))) for i, t in enumerate(probed)]
    )
    points, heard_probes = space.points(impostors.unpack(mixtures)), probes.unpack(mixtures)
    kernel = points @ points.T
    svms = np.column_stack([svm_weights(kernel, index) for index in range(len(kernel))])
    norms = [
        z_norms(space.gradients(heard_probes) @ points.T),
        z_norms(space.points(heard_probes) @ points.T @ svms),
    ]
    female = _female(space, copies, [talker.gender for talker in talkers])
    result = Background(space, impostors, probes, svms, np.stack(norms), female, _timbre(talkers, pool))
    progress("Building cohorts", 1)
    return result


def _cohorts(talkers: Sequence[Talker]) -> tuple[list[Talker], list[Talker]]:
    """Two separate groups of those who speak longest, with genders taking turns."""
    longest = sorted(talkers, key=lambda talker: -len(talker.copies[0]))
    women = [talker for talker in longest if talker.gender == "f"]
    others = [talker for talker in longest if talker.gender != "f"]
    turns = sorted([*enumerate(women), *enumerate(others)], key=lambda ranked: ranked[0])
    size = min(COHORT, len(talkers) // 2)
    return [talker for _, talker in turns[:size]], [talker for _, talker in turns[size : 2 * size]]


def _female(space: Space, copies: Floats, genders: list[str | None]) -> Floats:
    labelled = [index for index, gender in enumerate(genders) if gender]
    points = unit(space.compensated(copies[labelled].reshape(-1, copies.shape[-1])))
    model = RidgeClassifier(alpha=3, class_weight="balanced", solver="cholesky")
    model.fit(points, np.repeat([genders[index] == "f" for index in labelled], 3))
    return np.append(model.coef_, model.intercept_).astype(np.float32)


def _timbre(talkers: Sequence[Talker], pool: Cores) -> timbre.Timbre:
    frames = np.vstack([talker.typical(i)[::10, : timbre.FEATURES] for i, talker in enumerate(talkers)])
    small = gmm.train(frames, timbre.MIXTURES, pool.map)
    sketches, speakers = [], []
    for index, talker in enumerate(talkers):
        for copy in talker.copies:
            for part in np.array_split(copy, max(len(copy) // SKETCH_FRAMES, 1))[:10]:
                sketches.append(timbre.sketch(small, part))
                speakers.append(index)
    return timbre.Timbre.fit(small, np.array(sketches), np.array(speakers))
