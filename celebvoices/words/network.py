"""The word network, loaded from its compiled copy."""

import mmap
import shutil
import threading
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from celebvoices.base.arrays import Floats
from celebvoices.base.errors import NetworkMissing
from celebvoices.base.messages import Message
from celebvoices.base.options import EngineOptions
from celebvoices.runtime.inference import compiling, device_config, ov
from celebvoices.runtime.memory import release_memory
from celebvoices.words.decoder import TENSORS, Decoder


class WordNetwork:
    """Any number of threads may use it at once."""

    def __init__(self, folder: Path, options: EngineOptions) -> None:
        core = ov.Core()
        try:
            with np.load(folder / "decoder.npz") as file:
                self.pieces: list[str] = file["pieces"].tolist()
                self.decode = Decoder({name: file[name] for name in file if name.startswith(TENSORS)})
            with (folder / "encoder.bin").open("rb") as file:
                mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
            self._weights = ov.Tensor(np.frombuffer(mapped, np.uint8), shared_memory=True)
            graph = core.read_model((folder / "encoder.xml").read_bytes(), self._weights)
        except (RuntimeError, ValueError, EOFError, BadZipFile) as error:
            shutil.rmtree(folder, ignore_errors=True)
            raise NetworkMissing(Message("words_damaged", folder=folder)) from error
        with compiling(folder, options), ThreadPoolExecutor(1) as pool:
            compiled = pool.submit(core.compile_model, graph, options.device, device_config(options))
            # OpenVINO copies the weights into its own order. Left mapped, they would double our memory.
            while wait([compiled], 0.1).not_done:
                mapped.madvise(mmap.MADV_DONTNEED)
            self._encoder = compiled.result()
        mapped.madvise(mmap.MADV_DONTNEED)
        release_memory()
        self._requests = threading.local()

    def encode(self, inputs: Mapping[str, Floats]) -> Floats:
        if not hasattr(self._requests, "own"):
            self._requests.own = self._encoder.create_infer_request()
        return np.asarray(self._requests.own.infer(dict(inputs))[0])
