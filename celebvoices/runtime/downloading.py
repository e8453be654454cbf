"""Fetching a large file from the hub. Its client would start again after every interruption."""

from collections.abc import Iterator
from http import HTTPStatus
from pathlib import Path

lazy from huggingface_hub import constants, get_session, hf_hub_url
lazy from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

from celebvoices.base.messages import Message
from celebvoices.runtime.networks import Network, missing


def download(network: Network, target: Path, size_bytes: int, folder: Path | None) -> Iterator[int]:
    """Add to `target` what it lacks, yielding how many bytes it has. The error names `folder`."""
    with target.open("ab") as file:
        if file.tell() >= size_bytes:
            return
        url = hf_hub_url(network.repository, network.hub_path, revision=network.revision)
        headers = build_hf_headers() | {"Range": f"bytes={file.tell()}-", "Accept-Encoding": "identity"}
        patience = constants.HF_HUB_DOWNLOAD_TIMEOUT
        try:
            with get_session().stream("GET", url, headers=headers, timeout=patience) as response:
                response.raise_for_status()
                if response.status_code != HTTPStatus.PARTIAL_CONTENT:
                    file.seek(file.truncate(0))
                for piece in response.iter_bytes():
                    file.write(piece)
                    yield file.tell()
                    if file.tell() > size_bytes:
                        break
        except Exception as error:  # the client raises its own errors, its HTTP library's and the system's
            raise missing(network, folder, Message("hub_failed", reason=type(error).__name__)) from error
