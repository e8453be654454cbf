"""The pretrained networks: where they are, and fetching them from the hub."""

import hashlib
import os
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

lazy from huggingface_hub import (
    constants,
    get_hf_file_metadata,
    get_session,
    hf_hub_download,
    hf_hub_url,
    try_to_load_from_cache,
)
lazy from huggingface_hub.errors import HfHubHTTPError

from celebvoices.base.errors import NetworkMissing
from celebvoices.base.messages import Message
from celebvoices.base.options import EngineChoice, EngineName

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # the hub's client reads it as it loads, so its import is lazy
os.environ.setdefault("HF_HUB_DISABLE_XET", "1")  # its hosts and timeouts are beyond `_reach_hub`


@dataclass(frozen=True)
class Network:
    name: str
    file_name: str
    """Its name in a models folder."""
    repository: str
    revision: str
    hub_path: str
    sha256: str
    licence: str
    checks_itself: bool = False
    """It is tried on a known signal as it loads, so any export of its weights will do."""


SEGMENTATION = Network(
    name="segmentation",
    file_name="pyannote-segmentation-3.0.onnx",
    repository="onnx-community/pyannote-segmentation-3.0",
    revision="733a93b6473d019a773298e08cefa686894b1854",
    hub_path="onnx/model.onnx",
    sha256="057ee564753071c0b09b5b611648b50ac188d50846bff5f01e9f7bbf1591ea25",
    licence="MIT",
)
VOICE = Network(
    name="voice",
    file_name="3dspeaker_speech_campplus_sv_zh_en_16k-common_advanced.onnx",
    repository="csukuangfj/speaker-embedding-models",
    revision="0743f301363dec56491a490f6d6cbc9d67f9a3bf",
    hub_path="3dspeaker_speech_campplus_sv_zh_en_16k-common_advanced.onnx",
    sha256="aa3cfc16963a10586a9393f5035d6d6b57e98d358b347f80c2a30bf4f00ceba2",
    licence="Apache-2.0",
    checks_itself=True,
)
WORDS = Network(
    name="word",
    file_name="parakeet-tdt-0.6b-v3/model.safetensors",
    repository="nvidia/parakeet-tdt-0.6b-v3",
    revision="541d1f99c6b0c3cd0b11a95167540bb8edefd82b",
    hub_path="model.safetensors",
    sha256="3a2026366188c8c68598edbbff92f8d11590a08e0ae2e6775544e7b07d6a5e11",
    licence="CC-BY-4.0",
)
VOCABULARY = replace(
    WORDS,
    file_name="parakeet-tdt-0.6b-v3/tokenizer.json",
    hub_path="tokenizer.json",
    sha256="bd321b096832a3f270bd3b2a88823957920f1a5c5ada71114a26ea729d0cbe91",
)


def find(network: Network, folder: Path | None) -> Path | None:
    """The network's file in the folder, under our name or the hub's, else in the hub's local cache."""
    names = (network.file_name, network.hub_path, Path(network.hub_path).name)
    for path in (folder / name for name in names) if folder else ():
        if path.is_file():
            if not network.checks_itself and digest(path) != network.sha256:
                raise NetworkMissing(Message("network_damaged", path=path, network=network.name))
            return path

    cached = try_to_load_from_cache(network.repository, network.hub_path, revision=network.revision)
    return Path(cached) if isinstance(cached, str) and digest(Path(cached)) == network.sha256 else None


def fetch(network: Network, folder: Path | None) -> Path:
    """As `find`, but downloads what is missing, with a progress bar, and verifies it."""
    if found := find(network, folder):
        return found

    try:
        _reach_hub(network)
        path = Path(hf_hub_download(network.repository, network.hub_path, revision=network.revision))
    except Exception as error:  # the client raises its own errors, its HTTP library's and the system's
        raise missing(network, folder, Message("hub_failed", reason=type(error).__name__)) from error
    if digest(path) != network.sha256:
        path.resolve().unlink()
        path.unlink(missing_ok=True)
        raise missing(network, folder, Message("download_damaged"))
    return path


def _reach_hub(network: Network) -> None:
    """Raises if the hub or its file server is silent, where the client would keep trying for minutes."""
    url = hf_hub_url(network.repository, network.hub_path, revision=network.revision)
    with suppress(HfHubHTTPError):  # that is an answer, and the client knows which are worth another try
        location = get_hf_file_metadata(url, timeout=constants.HF_HUB_ETAG_TIMEOUT).location
        with get_session().stream("GET", location, timeout=constants.HF_HUB_DOWNLOAD_TIMEOUT):
            pass


def choose_engine(choice: EngineChoice, folder: Path | None) -> EngineName:
    """`auto` is `neural` whenever the voice network can be had."""
    if choice != "auto":
        return choice
    try:
        fetch(VOICE, folder)
    except NetworkMissing:
        return "classic"
    return "neural"


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def missing(network: Network, folder: Path | None, cause: Message) -> NetworkMissing:
    where = Message("in_models_folder", folder=folder) if folder else Message("in_any_folder")
    return NetworkMissing(
        Message(
            "network_missing",
            network=network.name,
            cause=cause,
            repository=network.repository,
            revision=network.revision,
            hub_path=network.hub_path,
            file_name=network.file_name,
            place=where,
        )
    )
