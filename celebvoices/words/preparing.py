"""Getting the word network, and making the 8-bit copy that is kept in place of a download."""

import json
import os
import shutil
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
lazy from filelock import FileLock, Timeout
lazy from safetensors import safe_open

from celebvoices.base.arrays import Floats
from celebvoices.base.errors import NetworkMissing
from celebvoices.base.files import save_arrays
from celebvoices.base.messages import Message
from celebvoices.base.options import EngineOptions
from celebvoices.runtime.downloading import download
from celebvoices.runtime.memory import available_bytes, release_memory
from celebvoices.runtime.networks import VOCABULARY, WORDS, Network, digest, find, missing
from celebvoices.words import COMPILED_BYTES, DOWNLOAD_BYTES, MEMORY_BYTES
lazy from celebvoices.runtime.inference import ov
lazy from celebvoices.words.decoder import TENSORS
lazy from celebvoices.words.graph import LAYERS, encoder_graph
lazy from celebvoices.words.quantising import in_eight_bits

type Progress = Callable[[float], None]
"""Told the share that is done. It may raise to stop the work, which a later call takes up."""

PROFILE = Path(__file__).with_name("profile.npz")
"""From scripts/profile-words: the lowest, highest and mean value of each matrix product's inputs."""
GRAPH = 1
"""Rises when the graph or its rounding changes. Users then download the network again."""
DOWNLOAD_SHARE = 0.9
SIZES = {WORDS: DOWNLOAD_BYTES, VOCABULARY: 1_159_960}
DAMAGE_PAUSE_SECONDS = 3600


@cache
def recipe() -> str:
    return f"{WORDS.sha256[:8]}-{digest(PROFILE)[:8]}-{GRAPH}"


def folder_of(options: EngineOptions) -> Path:
    """The copy suits any processor and any later OpenVINO."""
    return options.cache_folder / f"words-{recipe()}"


def is_prepared(options: EngineOptions) -> bool:
    return all(
        (folder_of(options) / name).is_file() for name in ("encoder.xml", "encoder.bin", "decoder.npz")
    )


def prepare(options: EngineOptions, progress: Progress = lambda share: None) -> Path:
    """The folder of the compiled copy, which is made if need be. Processes take turns."""
    folder = folder_of(options)
    if is_prepared(options):
        return folder
    require_memory()
    scratch = options.cache_folder / "words-download"
    scratch.mkdir(parents=True, exist_ok=True)
    while not is_prepared(options):
        try:
            with FileLock(options.cache_folder / "words.lock", timeout=1):
                if not is_prepared(options):
                    _compile(*_sources(options, scratch, progress), folder, progress)
                    release_memory()
                for other in set(options.cache_folder.glob("words-*")) - {folder}:
                    shutil.rmtree(other, ignore_errors=True)
        except Timeout:
            progress(DOWNLOAD_SHARE * _bytes_in(scratch) / DOWNLOAD_BYTES)
    return folder


def require_memory() -> None:
    if (free_bytes := available_bytes()) < MEMORY_BYTES:
        raise NetworkMissing(Message("words_need_memory", needed=MEMORY_BYTES / 1e9, free=free_bytes / 1e9))


def _bytes_in(scratch: Path) -> int:
    return sum(path.stat().st_size for path in scratch.glob("*"))


def _sources(options: EngineOptions, scratch: Path, progress: Progress) -> tuple[Path, Path]:
    found = {network: find(network, options.models) for network in SIZES}
    needed = COMPILED_BYTES + (0 if found[WORDS] else DOWNLOAD_BYTES - _bytes_in(scratch))
    if (free := shutil.disk_usage(scratch).free) < needed:
        raise NetworkMissing(
            Message("words_need_disk", folder=options.cache_folder, needed=needed / 1e9, free=free / 1e9)
        )
    vocabulary = found[VOCABULARY] or _fetch(VOCABULARY, options, scratch, lambda share: None)
    return found[WORDS] or _fetch(WORDS, options, scratch, progress), vocabulary


def _fetch(network: Network, options: EngineOptions, scratch: Path, progress: Progress) -> Path:
    target, damaged, size = scratch / network.hub_path, scratch / "damaged", SIZES[network]
    if damaged.exists() and time.time() - damaged.stat().st_mtime < DAMAGE_PAUSE_SECONDS:
        raise missing(network, options.models, Message("download_damaged"))
    for done in download(network, target, size, options.models):
        progress(DOWNLOAD_SHARE * done / size)
    if digest(target) != network.sha256:
        target.unlink()
        damaged.touch()
        raise missing(network, options.models, Message("download_damaged"))
    return target


def _compile(weights: Path, vocabulary: Path, folder: Path, progress: Progress) -> None:
    def tensor(name: str) -> Floats:
        if name.endswith("norm_out.weight"):
            progress(DOWNLOAD_SHARE + (1 - DOWNLOAD_SHARE) * int(name.split(".")[2]) / LAYERS)
        # Opened each time, or all 2.5 GB would stay mapped and count as our memory.
        with safe_open(weights, "numpy") as file:
            return np.asarray(file.get_tensor(name))

    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    with np.load(PROFILE) as profile:
        graph = encoder_graph(tensor, in_eight_bits(profile))
    ov.save_model(graph, folder / "encoder.xml", compress_to_fp16=False)
    os.sync()  # the last file says that these are whole
    ids = json.loads(vocabulary.read_bytes())["model"]["vocab"]
    with safe_open(weights, "numpy") as file:
        decoder = {name: tensor(name) for name in file.keys() if name.startswith(TENSORS)}  # noqa: SIM118
    save_arrays(folder / "decoder.npz", pieces=np.array(sorted(ids, key=ids.get)), **decoder)
