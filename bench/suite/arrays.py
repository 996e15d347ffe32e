"""A data set as raw compressed sparse rows, in the four files that treadle-generate --arrays writes."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from suite.text import parse_pieces


@dataclass(frozen=True)
class Arrays:
    start: NDArray[np.int32]
    index: NDArray[np.int32]
    value: NDArray[np.float32]
    label: NDArray[np.float32]

    @staticmethod
    def load(prefix: Path) -> "Arrays":
        """Maps the files, without reading them."""
        start, index = (np.memmap(f"{prefix}.{part}", np.int32, "r") for part in ("start", "index"))
        value, label = (np.memmap(f"{prefix}.{part}", np.float32, "r") for part in ("value", "label"))
        return Arrays(start, index, value, label)

    @staticmethod
    def parse(path: Path) -> "Arrays":
        """Reads well-formed LIBSVM text."""
        pieces = parse_pieces(Arrays._parse_lines, path)
        lengths = np.concatenate([[0], *(np.diff(piece.start) for piece in pieces)])
        return Arrays(
            start=np.cumsum(lengths, dtype=np.int32),
            index=np.concatenate([piece.index for piece in pieces]),
            value=np.concatenate([piece.value for piece in pieces]),
            label=np.concatenate([piece.label for piece in pieces]),
        )

    @staticmethod
    def _parse_lines(text: Iterable[str]) -> "Arrays":
        lines = [np.fromstring(line.replace(":", " "), np.float64, sep=" ") for line in text]
        return Arrays(
            start=np.cumsum([0] + [len(numbers) // 2 for numbers in lines], dtype=np.int32),
            index=np.concatenate([numbers[1::2] for numbers in lines]).astype(np.int32) - np.int32(1),
            value=np.concatenate([numbers[2::2] for numbers in lines], dtype=np.float32),
            label=np.array([numbers[0] for numbers in lines], np.float32),
        )

    def save(self, prefix: Path) -> None:
        for part in ("start", "index", "value", "label"):
            getattr(self, part).tofile(f"{prefix}.{part}")

    @property
    def rows(self) -> int:
        return len(self.label)

    @cached_property
    def columns(self) -> int:
        return int(self.index.max()) + 1
