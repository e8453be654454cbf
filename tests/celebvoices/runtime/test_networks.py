import hashlib
import os
import socket
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import openvino as ov
import pytest

from celebvoices.base.errors import CelebvoicesError, NetworkMissing
from celebvoices.base.options import EngineOptions
from celebvoices.runtime import networks, quantising
from celebvoices.voices import voiceprint

WEIGHTS = b"weights" * 1000
FETCH = f"""
from dataclasses import replace
from celebvoices.runtime import networks
networks.VOICE = replace(networks.VOICE, sha256={hashlib.sha256(WEIGHTS).hexdigest()!r})
print(networks.choose_engine("auto", None), networks.find(networks.VOICE, None) is not None)
"""


def choose(tmp_path, port):
    hub = {"HF_ENDPOINT": f"http://127.0.0.1:{port}", "HF_HUB_CACHE": str(tmp_path)}
    patience = {"HF_HUB_ETAG_TIMEOUT": "2", "HF_HUB_DOWNLOAD_TIMEOUT": "2"}
    command = [sys.executable, "-c", FETCH]
    return subprocess.run(
        command, env=os.environ | hub | patience, capture_output=True, text=True, timeout=20
    )


def choose_with_hub(tmp_path, status, body, location=None):
    """What `auto` chooses, and whether the file is then at hand, with a local stand-in for the hub."""
    asked = []

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.path)
            self.send_response(status)
            self.send_header("X-Repo-Commit", networks.VOICE.revision)
            if location:
                self.send_header("Location", location)
                self.send_header("X-Linked-Size", str(len(body)))
            self.send_header("ETag", '"tag"')
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        done = choose(tmp_path, server.server_port)
        server.shutdown()
    assert any(networks.VOICE.revision in path for path in asked), done.stderr
    return done.stdout.split()


def test_a_verified_download_gives_the_neural_engine(tmp_path):
    assert choose_with_hub(tmp_path, 200, WEIGHTS) == ["neural", "True"]


def test_a_download_with_another_hash_is_thrown_away(tmp_path):
    assert choose_with_hub(tmp_path, 200, b"tampered") == ["classic", "False"]
    assert not list(tmp_path.rglob("*.onnx"))


def test_a_refusal_gives_the_classic_engine(tmp_path):
    assert choose_with_hub(tmp_path, 403, b"") == ["classic", "False"]


def test_other_weights_in_the_folder_are_refused(shared, tmp_path):
    graph = ov.Core().read_model(shared / "models" / networks.VOICE.file_name)
    last = [node for node in graph.get_ordered_ops() if node.get_type_name() == "Convolution"][-1]
    last.input(1).replace_source_output(ov.opset13.negative(last.input_value(1)).output(0))
    ov.save_model(graph, tmp_path / "other.xml")
    with pytest.raises(CelebvoicesError, match="not the voice network"):
        voiceprint.Voiceprinter(tmp_path / "other.xml", EngineOptions(cache=tmp_path, precision="f32"))


def test_a_damaged_network_is_named(tmp_path):
    (tmp_path / "broken.onnx").write_bytes(WEIGHTS)
    with pytest.raises(NetworkMissing, match=r"broken\.onnx"):
        voiceprint.Voiceprinter(tmp_path / "broken.onnx", EngineOptions(cache=tmp_path))


def test_a_silent_hub_or_file_server_is_soon_given_up(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        port = silent.getsockname()[1]
        assert choose(tmp_path, port).stdout.split() == ["classic", "False"]
        assert choose_with_hub(tmp_path, 302, WEIGHTS, f"http://localhost:{port}/file") == [
            "classic",
            "False",
        ]


@pytest.mark.parametrize(("found", "is_int8"), [({"found": ["X86_V3"]}, True), ({}, False)])
def test_eight_bits_need_avx2(monkeypatch, found, is_int8):
    monkeypatch.setattr("numpy.show_config", lambda _: {"SIMD Extensions": {"baseline": ["X86_V2"], **found}})
    assert quantising.wants_int8(EngineOptions()) is is_int8
