"""Greedy token-and-duration decoding, of many utterances at once."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from celebvoices.base.arrays import Floats, Integers

TENSORS = ("decoder.", "joint.")
MOST_AT_ONE_STEP = 10


class Token(NamedTuple):
    id: int
    step: int
    steps: int
    chance: float


class Decoder:
    def __init__(self, weights: Mapping[str, Floats]) -> None:
        def lstm(name: str, layer: int) -> list[Floats]:
            return [weights[f"decoder.lstm.{name}_{part}_l{layer}"] for part in ("ih", "hh")]

        self._embedding = weights["decoder.embedding.weight"]
        self._blank = len(self._embedding) - 1
        self._layers = [(np.hstack(lstm("weight", n)), np.add(*lstm("bias", n))) for n in range(2)]
        self._projector, self._head = (
            (weights[f"{name}.weight"], weights[f"{name}.bias"])
            for name in ("decoder.decoder_projector", "joint.head")
        )

    def __call__(self, encoded: Sequence[Floats]) -> list[list[Token]]:
        """`encoded` has the encoder's steps for each utterance."""
        lengths = np.array([len(each) for each in encoded])
        steps, firsts = np.concatenate(encoded), lengths.cumsum() - lengths
        at, stuck, going = np.zeros_like(lengths), np.zeros_like(lengths), np.arange(len(lengths))
        state = np.zeros((2, 2, len(lengths), self._embedding.shape[1]), np.float32)
        expected = self._predict(np.full(len(lengths), self._blank), state, going)
        found: list[list[Token]] = [[] for _ in encoded]
        while len(going):
            joint = np.maximum(steps[firsts[going] + at[going]] + expected[going], 0)
            scores, durations = np.split(_affine(joint, *self._head), [self._blank + 1], axis=1)
            ids, jumps = scores.argmax(axis=1), durations.argmax(axis=1)
            spoke = ids != self._blank
            rows, scores = going[spoke], scores[spoke]
            chances = 1 / np.exp(scores - scores.max(axis=1, keepdims=True)).sum(axis=1)
            columns = (rows, ids[spoke], at[rows], jumps[spoke], chances)
            for row, *token in zip(*(column.tolist() for column in columns), strict=True):
                found[row].append(Token(*token))
            expected[rows] = self._predict(ids[spoke], state, rows)
            jumps = np.maximum(jumps, ~spoke | (stuck[going] + 1 >= MOST_AT_ONE_STEP))
            stuck[going] = np.where(jumps, 0, stuck[going] + 1)
            at[going] += jumps
            going = going[at[going] < lengths[going]]
        return found

    def _predict(self, ids: Integers, state: Floats, rows: Integers) -> Floats:
        """Move these rows of the LSTM's state, (layer, output or cell, utterance, width), on by a token."""
        hidden = self._embedding[ids]
        for (outputs, cells), layer in zip(state, self._layers, strict=True):
            enter, keep, fresh, leave = np.split(_affine(np.hstack([hidden, outputs[rows]]), *layer), 4, 1)
            cells[rows] = expit(keep) * cells[rows] + expit(enter) * np.tanh(fresh)
            hidden = outputs[rows] = expit(leave) * np.tanh(cells[rows])
        return _affine(hidden, *self._projector)


def _affine(rows: Floats, matrix: Floats, bias: Floats) -> Floats:
    result: Floats = (matrix @ rows.T).T + bias
    return result
