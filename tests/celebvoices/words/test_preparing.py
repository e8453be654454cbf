"""Getting the network, from a local stand-in for the hub."""

import hashlib
from dataclasses import replace
from http.server import BaseHTTPRequestHandler
from types import SimpleNamespace

import pytest

from celebvoices.base.errors import NetworkMissing
from celebvoices.base.options import EngineOptions
from celebvoices.words import preparing
from celebvoices.words.network import WordNetwork
from tests.receivers import Receiver

FILES = {"model.safetensors": bytes(range(256)) * 2000, "tokenizer.json": b"{}"}
COPY = {"encoder.xml", "encoder.bin", "decoder.npz"}


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        first = int(self.headers["Range"].removeprefix("bytes=").rstrip("-"))
        body = self.server.files[name := self.path.rpartition("/")[2]][first:]
        self.server.keep((name, first))
        self.send_response(206)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: self.server.most_bytes])


@pytest.fixture
def hub(monkeypatch, tmp_path):
    def compile_(weights, vocabulary, folder, progress):
        folder.mkdir()
        for name in COPY:
            (folder / name).write_bytes(weights.read_bytes())

    sizes = {}
    for name in ("WORDS", "VOCABULARY"):
        network = getattr(preparing, name)
        network = replace(
            network, repository="none/such", sha256=hashlib.sha256(FILES[network.hub_path]).hexdigest()
        )
        monkeypatch.setattr(preparing, name, network)
        sizes[network] = len(FILES[network.hub_path])
    monkeypatch.setattr(preparing, "SIZES", sizes)
    monkeypatch.setattr(preparing, "_compile", compile_)
    monkeypatch.setattr(preparing, "recipe", lambda: "test")
    with Receiver(Hub) as server:
        server.files, server.most_bytes, server.options = (
            dict(FILES),
            None,
            EngineOptions(cache=tmp_path / "cache"),
        )
        monkeypatch.setattr(
            "celebvoices.runtime.downloading.hf_hub_url",
            lambda _, path, revision: f"http://{server.address}/{path}",
        )
        yield server


def test_a_download_resumes_and_only_the_compiled_copy_is_kept(hub):
    hub.most_bytes, shares = 300_000, []
    with pytest.raises(NetworkMissing, match="did not deliver"):
        preparing.prepare(hub.options, shares.append)
    folder = preparing.prepare(hub.options, shares.append)
    assert hub.received == [("tokenizer.json", 0), ("model.safetensors", 0), ("model.safetensors", 300_000)]
    assert (shares == sorted(shares), shares[-1]) == (True, preparing.DOWNLOAD_SHARE)
    assert (folder / "encoder.bin").read_bytes() == FILES["model.safetensors"]
    assert {path.name for path in hub.options.cache.rglob("*") if path.is_file()} - {"words.lock"} == COPY


def test_a_damaged_download_is_thrown_away_and_not_fetched_again_at_once(hub):
    hub.files["model.safetensors"] = FILES["model.safetensors"][::-1]
    for _ in range(2):
        with pytest.raises(NetworkMissing, match="SHA-256"):
            preparing.prepare(hub.options)
    assert len(hub.received) == 2
    assert not list(hub.options.cache.rglob("*.safetensors"))


def test_the_models_folder_comes_first_and_is_left_alone(hub, tmp_path):
    for name, content in FILES.items():
        (tmp_path / name).write_bytes(content)
    preparing.prepare(replace(hub.options, models=tmp_path))
    assert (hub.received, (tmp_path / "model.safetensors").exists()) == ([], True)


@pytest.mark.parametrize("lack", ["disk", "memory"])
def test_a_lack_is_named_before_anything_is_fetched(hub, monkeypatch, lack):
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=1e9))
    monkeypatch.setattr(preparing, "available_bytes", lambda: 1e9 if lack == "memory" else 9e9)
    with pytest.raises(NetworkMissing, match=rf"GB of {lack}.* 1\.0 GB"):
        preparing.prepare(hub.options)
    assert hub.received == []


def test_a_damaged_copy_is_made_again(hub):
    with pytest.raises(NetworkMissing, match="damaged"):
        WordNetwork(preparing.prepare(hub.options), hub.options)
    assert not preparing.is_prepared(hub.options)
