"""The background model: all that is trained once, from speakers who are never enrolled."""

from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from celebvoices.base.arrays import Floats, unit
from celebvoices.base.errors import CelebvoicesError
from celebvoices.base.files import save_arrays
from celebvoices.base.messages import Message
from celebvoices.classic.gmm import Gmm, Statistics
from celebvoices.classic.packing import Packed
from celebvoices.classic.supervectors import Space
from celebvoices.classic.timbre import Timbre

SHIPPED = Path(__file__).with_name("background.npz")


@dataclass(frozen=True)
class Background:
    space: Space
    impostors: Packed
    """The SVMs' negatives, and the T-norm cohort."""
    probes: Packed
    """Segments of yet other speakers: the Z-norm cohort."""
    impostor_svms: Floats
    """Each impostor's SVM against the rest, as weights on the impostors' points; shape (200, 200)."""
    impostor_norms: Floats
    """Z-norm of each impostor model; shape (2 classifiers, mean and deviation, 200)."""
    female: Floats
    """The gender classifier: weights on a supervector, then a bias."""
    timbre: Timbre

    def leaning(self, stats: Statistics) -> float:
        """Above zero, the voice sounds female; below, male."""
        return float(unit(self.space.supervectors(stats)) @ self.female[:-1] + self.female[-1])

    def save(self, path: Path) -> None:
        channels = self.space.channels
        save_arrays(
            path,
            **{f"ubm_{name}": value for name, value in asdict(self.space.ubm).items()},
            **{f"timbre_{name}": value for name, value in asdict(self.timbre.gmm).items()},
            **self.impostors.arrays("impostors"),
            **self.probes.arrays("probes"),
            channels=np.rint(127 * channels / abs(channels).max(axis=1, keepdims=True)).astype(np.int8),
            impostor_svms=self.impostor_svms,
            impostor_norms=self.impostor_norms,
            female=self.female,
            timbre_centre=self.timbre.centre,
            timbre_projection=self.timbre.projection,
        )


@cache
def load_background(path: Path | None) -> Background:
    try:
        with np.load(path or SHIPPED) as file:
            ubm, small = (
                Gmm(*(file[f"{prefix}_{name}"] for name in ("weights", "means", "variances")))
                for prefix in ("ubm", "timbre")
            )
            return Background(
                Space(ubm, unit(file["channels"].astype(np.float32))),
                Packed.read(file, "impostors"),
                Packed.read(file, "probes"),
                file["impostor_svms"],
                file["impostor_norms"],
                file["female"],
                Timbre(small, file["timbre_centre"], file["timbre_projection"]),
            )
    except (OSError, KeyError, ValueError, EOFError, BadZipFile) as error:
        raise CelebvoicesError(
            Message("not_a_background", path=path or SHIPPED, reason=str(error))
        ) from error
