"""Parses large text files on every core: a model of many classes holds tens of millions of numbers."""

import io
import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

Parsed = TypeVar("Parsed")

PIECE_BYTES = 1 << 24  # enough to repay a process


def parse_pieces(parse: Callable[[io.StringIO], Parsed], path: Path, first_byte: int = 0) -> list[Parsed]:
    """Cuts the file between lines, and returns what `parse` makes of each piece, in order."""
    edges, size = [first_byte], path.stat().st_size
    with path.open("rb") as file:
        while edges[-1] < size:
            file.seek(edges[-1] + PIECE_BYTES)
            file.readline()
            edges.append(min(file.tell(), size))
    task, spans = partial(_parse_piece, parse, path), list(pairwise(edges))
    if len(spans) == 1:
        return [task(spans[0])]
    with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return list(pool.map(task, spans))


def _parse_piece(parse: Callable[[io.StringIO], Parsed], path: Path, span: tuple[int, int]) -> Parsed:
    with path.open("rb") as file:
        file.seek(span[0])
        return parse(io.StringIO(file.read(span[1] - span[0]).decode()))
