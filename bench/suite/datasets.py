"""Makes each data set on first use, in a folder of its own that appears whole or not at all."""

import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise
from pathlib import Path

import numpy as np

from suite import real_sets
from suite.arrays import Arrays
from suite.cases import UnavailableError, progress, shared
from suite.programs import run_once
from suite.settings import Settings

FULL_ROWS = {"rcv1": 677_399, "news20": 19_996, "url": 2_396_130}
SHARED = Path(os.environ.get("TREADLE_SHARED", Path(__file__).resolve().parents[3] / "shared"))


@dataclass(frozen=True)
class DataSet:
    folder: Path

    @property
    def train(self) -> Path:
        return self.folder / "train.svm"

    @property
    def test(self) -> Path:
        """Only the real sets have one."""
        return self.folder / "test.svm"

    @property
    def prefix(self) -> Path:
        return self.folder / "train"

    @cached_property
    def arrays(self) -> Arrays:
        return Arrays.load(self.prefix)


@shared
def shaped(settings: Settings, shape: str, rows: int | None = None) -> DataSet:
    """A synthetic set with the sizes of a well-known one, or its first rows."""
    count = settings.scaled(rows or FULL_ROWS[shape])

    def generate(data: DataSet) -> None:
        generator = settings.build / "treadle-generate"
        run_once(settings, [generator, shape, data.train, "--rows", count, "--arrays", data.prefix])

    return _kept(settings, f"{shape}-shaped-{count}", generate)


@shared
def all_ones(settings: Settings, rows: int) -> DataSet:
    """The first rows of the rcv1-shaped set with every value 1, which makes them far harder to fit."""

    def build(data: DataSet) -> None:
        whole = shaped(settings, "rcv1").arrays
        start = whole.start[: settings.scaled(rows) + 1]
        part = Arrays(start, whole.index[: start[-1]], np.ones(start[-1], np.float32), whole.label[: len(start) - 1])
        part.save(data.prefix)
        entries = np.array([f" {column + 1}:1" for column in range(part.columns)], object)[part.index].tolist()
        with data.train.open("w") as file:
            for label, (first, end) in zip(part.label.tolist(), pairwise(start.tolist()), strict=True):
                file.write(f"{label:g}{''.join(entries[first:end])}\n")

    return _kept(settings, f"all-ones-{settings.scaled(rows)}", build)


@shared
def real(settings: Settings, name: str) -> DataSet:
    def build(data: DataSet) -> None:
        if settings.real:
            shutil.copyfile(settings.real / f"{name}.train", data.train)
            shutil.copyfile(settings.real / f"{name}.test", data.test)
        else:
            real_sets.write(name, settings.share, data.train, data.test)
        if settings.scale < 1:
            for path in (data.train, data.test):
                _thin_out(path, round(1 / settings.scale))
        Arrays.parse(data.train).save(data.prefix)

    return _kept(settings, name if settings.scale == 1 else f"{name}-{settings.scale:g}", build)


@shared
def public(settings: Settings, name: str) -> DataSet:
    """A small set from LIBSVM's collection, whole at any scale."""

    def copy(data: DataSet) -> None:
        source = SHARED / "data" / "libsvm" / f"{name}.train"
        if not source.exists():
            raise UnavailableError(f"there is no {source}: TREADLE_SHARED names the folder of public sets")
        shutil.copyfile(source, data.train)
        Arrays.parse(data.train).save(data.prefix)

    return _kept(settings, name, copy)


def _thin_out(path: Path, stride: int) -> None:
    with path.open("rb") as file:
        kept = b"".join(islice(file, 0, None, stride))
    path.write_bytes(kept)


def _kept(settings: Settings, name: str, make: Callable[[DataSet], None]) -> DataSet:
    folder, draft = settings.data / name, settings.scratch / name
    if not folder.exists():
        progress(f"  making {name}")
        draft.mkdir(exist_ok=True)
        make(DataSet(draft))
        draft.rename(folder)
    return DataSet(folder)
