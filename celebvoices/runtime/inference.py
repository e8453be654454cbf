"""Running a network through OpenVINO, on one core for each calling thread."""

import hashlib
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from celebvoices.base.arrays import Floats
from celebvoices.base.errors import CelebvoicesError, NetworkMissing
from celebvoices.base.files import replacing
from celebvoices.base.messages import Message
from celebvoices.base.options import EngineOptions

sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]  # or the next import reports to its makers
import openvino as ov  # noqa: E402
import openvino.opset13  # noqa: E402
import openvino.passes  # noqa: E402

__all__ = ["Graph", "Runner", "compiling", "device_config", "ov", "read_graph"]

type Graph = Any
"""An `openvino.Model`."""


def read_graph(path: Path, shape: tuple[int, ...]) -> Graph:
    """A network fixed to one input shape, with all that follows from its constants worked out."""
    try:
        graph = ov.Core().read_model(path)
    except RuntimeError as error:
        raise NetworkMissing(Message("not_a_network", path=path)) from error
    graph.reshape(list(shape))
    passes = ov.passes.Manager()
    passes.register_pass(ov.passes.ConstantFolding())
    passes.run_passes(graph)
    return graph


@contextmanager
def compiling(path: Path, options: EngineOptions) -> Iterator[None]:
    """Says which device refused which network."""
    try:
        yield
    except RuntimeError as error:
        cause = str(error).strip().splitlines()[-1]
        raise CelebvoicesError(
            Message("device_refused", path=path, device=options.device, reason=cause)
        ) from error


class Runner:
    """A compiled network of one fixed input shape."""

    def __init__(
        self,
        path: Path,
        shape: tuple[int, ...],
        options: EngineOptions,
        rewrite: Callable[[Graph], Graph],
        recipe: str | None = None,
    ) -> None:
        """`rewrite` edits the graph before it is compiled.

        With a `recipe`, which must change whenever that edit does, the compiled network is kept on disk.
        """
        core, config = ov.Core(), device_config(options)
        self._requests = threading.local()

        def compile_graph() -> Any:
            return core.compile_model(rewrite(read_graph(path, shape)), options.device, config)

        with compiling(path, options):
            if recipe is None:
                self._compiled = compile_graph()
                return
            kept = _cache_file(core, path, options, (shape, recipe, config))
            try:
                self._compiled = core.import_model(kept.read_bytes(), options.device, config)
            except OSError, RuntimeError:
                self._compiled = compile_graph()
                with suppress(OSError), replacing(kept) as blob:
                    blob.write_bytes(self._compiled.export_model().getbuffer())

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self._compiled.input().shape)

    def __call__(self, batch: Floats) -> Floats:
        if not hasattr(self._requests, "own"):
            self._requests.own = self._compiled.create_infer_request()
        return np.asarray(
            self._requests.own.infer([np.ascontiguousarray(batch, np.float32)], share_inputs=True)[0]
        )


def device_config(options: EngineOptions) -> dict[str, object]:
    exact: dict[str, object] = {"INFERENCE_PRECISION_HINT": "f32"}
    if options.device != "CPU":
        return exact if options.precision == "f32" else {}
    # A processor that has bf16 would use it for what is not quantised, and give other results than the rest.
    cores = options.cores
    return exact | {"NUM_STREAMS": cores, "INFERENCE_NUM_THREADS": cores, "ENABLE_CPU_PINNING": False}


def _cache_file(core: Any, network: Path, options: EngineOptions, making: object) -> Path:
    device = [
        core.get_property(options.device, key) for key in ("FULL_DEVICE_NAME", "OPTIMIZATION_CAPABILITIES")
    ]
    file = network.stat()
    key = repr((network.resolve(), file.st_size, file.st_mtime_ns, making, device, ov.__version__))
    return options.cache_folder / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.blob"
