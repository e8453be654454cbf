"""Running a network through OpenVINO, on one core for each calling thread."""

import hashlib
import os
import platform
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from celebvoices.arrays import Floats
from celebvoices.errors import CelebvoicesError
from celebvoices.files import replacing
from celebvoices.options import EngineOptions

sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]  # or the next import reports to its makers
import openvino as ov  # noqa: E402
import openvino.opset13  # noqa: E402
import openvino.passes  # noqa: E402

__all__ = ["Graph", "Runner", "ov"]

Graph = Any
"""An `openvino.Model`."""


class Runner:
    """A compiled network of one fixed input shape. Compiling takes seconds, so the result is kept on disk."""

    def __init__(
        self,
        path: Path,
        shape: tuple[int, ...],
        options: EngineOptions,
        rewrite: Callable[[Graph], Graph],
        recipe: str,
    ) -> None:
        """`rewrite` edits the graph before it is compiled; `recipe` must change whenever that edit does."""
        core = ov.Core()
        config: dict[str, object] = {}
        if options.device == "CPU":
            config = {
                "NUM_STREAMS": options.cores,
                "INFERENCE_NUM_THREADS": options.cores,
                "ENABLE_CPU_PINNING": False,
            }
        if options.precision == "f32" or (options.device == "CPU" and platform.machine() != "x86_64"):
            config["INFERENCE_PRECISION_HINT"] = "f32"
        self._requests = threading.local()
        try:
            device = [
                core.get_property(options.device, key)
                for key in ("FULL_DEVICE_NAME", "OPTIMIZATION_CAPABILITIES")
            ]
            file = path.stat()
            key = repr(
                (
                    path.resolve(),
                    file.st_size,
                    file.st_mtime_ns,
                    shape,
                    recipe,
                    config,
                    device,
                    ov.__version__,
                )
            )
            kept = _cache_folder(options) / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.blob"
            try:
                self._compiled = core.import_model(kept.read_bytes(), options.device, config)
            except (OSError, RuntimeError):
                graph = core.read_model(path)
                graph.reshape(list(shape))
                self._compiled = core.compile_model(rewrite(graph), options.device, config)
                with suppress(OSError), replacing(kept) as blob:
                    blob.write(self._compiled.export_model().getbuffer())
        except RuntimeError as error:
            cause = str(error).strip().splitlines()[-1]
            raise CelebvoicesError(
                f"The network {path} cannot run on device {options.device}: {cause}"
            ) from error

    def __call__(self, batch: Floats) -> Floats:
        if not hasattr(self._requests, "own"):
            self._requests.own = self._compiled.create_infer_request()
        return np.asarray(
            self._requests.own.infer([np.ascontiguousarray(batch, np.float32)], share_inputs=True)[0]
        )


def _cache_folder(options: EngineOptions) -> Path:
    return options.cache or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "celebvoices"
