"""Stored outputs of `transformers.ParakeetForTDT`, and the inputs that gave them.

To store them again, in an environment that has transformers, torch and librosa:

    python tests/celebvoices/words/reference.py FOLDER_OF_THE_NETWORK
"""

import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np

STORED = Path(__file__).with_name("reference.npz")
SOUND = Path(__file__).parents[3] / "app/features/demo/suite/shows/morning-radio.opus"
TINY = {"hidden_size": 32, "intermediate_size": 48, "num_attention_heads": 2, "num_key_value_heads": 2}
TINY_LAYERS, TINY_VOCABULARY = 2, 12


def utterances():
    """Two, of whole steps: the reference hears each alone."""
    decode = ["ffmpeg", "-v", "error", "-i", SOUND, "-ac", "1", "-ar", "16000", "-f", "f32le", "-"]
    sound = np.frombuffer(subprocess.check_output(decode), np.float32)
    return [sound[40 * 1280 : 120 * 1280], sound[150 * 1280 : 197 * 1280]]


def tiny_tensor(name, shape):
    values = np.random.default_rng(zlib.crc32(name.encode())).standard_normal(shape).astype(np.float32)
    if name.endswith("running_var") or ("norm" in name and name.endswith("weight")):
        return 1 + abs(values) / 4
    gain = 4 if name.startswith(("decoder.", "joint.")) else 1
    return values / 10 if len(shape) == 1 else values * np.float32(gain / np.sqrt(np.prod(shape[1:])))


def store(folder):
    import torch  # noqa: PLC0415
    from transformers import AutoConfig, AutoProcessor, ParakeetForTDT  # noqa: PLC0415

    config = AutoConfig.from_pretrained(folder).to_dict()
    config["encoder_config"] |= TINY | {"num_hidden_layers": TINY_LAYERS, "subsampling_conv_channels": 8}
    config |= {
        "vocab_size": TINY_VOCABULARY,
        "blank_token_id": TINY_VOCABULARY - 1,
        "decoder_hidden_size": 16,
    }
    tiny = ParakeetForTDT(ParakeetForTDT.config_class(**config)).eval()
    shapes = {name: tuple(each.shape) for name, each in tiny.state_dict().items() if each.ndim}
    tiny.load_state_dict(
        {name: torch.tensor(tiny_tensor(name, shapes[name])) for name in shapes}, strict=False
    )
    tiny.generation_config.update(
        decoder_start_token_id=TINY_VOCABULARY - 1,
        eos_token_id=None,
        suppress_tokens=list(range(TINY_VOCABULARY, TINY_VOCABULARY + 5)),
    )
    stored = {f"shape {name}": shape for name, shape in shapes.items()}
    extract = AutoProcessor.from_pretrained(folder).feature_extractor
    for kind, model in (("tiny", tiny), ("real", ParakeetForTDT.from_pretrained(folder).eval())):
        for number, sound in enumerate(utterances()):
            inputs = extract(sound.copy(), sampling_rate=16000, return_tensors="pt")
            with torch.no_grad():
                encoded = model.get_audio_features(**inputs).pooler_output[0, : len(sound) // 1280]
                output = model.generate(**inputs)
            ids, jumps = output.sequences[0, 1:].numpy(), output.durations[0, 1:].numpy()
            spoken = ids != model.config.blank_token_id
            stored[f"bands {number}"] = inputs.input_features[0, :-1:7].numpy().astype(np.float16)
            stored[f"{kind} encoded {number}"] = encoded.numpy().astype(
                np.float16 if kind == "real" else np.float32
            )
            stored[f"{kind} tokens {number}"] = np.column_stack([ids, jumps.cumsum() - jumps, jumps])[spoken]
    np.savez_compressed(STORED, **stored)


if __name__ == "__main__":
    store(sys.argv[1])
