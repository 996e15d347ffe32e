"""What the command line chose. Hashable, so that it can be part of the key of a shared measurement."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Settings:
    build: Path
    data: Path
    scratch: Path  # for models and predictions; removed at the end
    real: Path | None
    share: Path
    multicore: Path | None
    threads: int
    scale: float
    timeout: int
    py_pde: Path | None = None  # a Python that has it
    search_seconds: float | None = None  # that multi-core LIBLINEAR took for -C on this kind of machine
    floor: str | None = None  # a command that only brings a file to the card

    def scaled(self, rows: int) -> int:
        """Never so few that a class could be missing."""
        return min(rows, max(50, round(rows * self.scale)))
