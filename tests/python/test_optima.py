"""Public data sets, some of them unscaled, against their best known objectives."""

import csv
from functools import cache

import pytest
from fitting import certified_fit
from harness import SHARED
from reference import TRAINABLE, Data

TABLE = "cases/optima.tsv"
TABLE_ROUNDING = 1e-9  # it gives ten digits

read_once = cache(Data.read)


def known_optima():
    if not (SHARED / TABLE).exists():
        return [pytest.param("absent", None, None, id="absent")]
    rows = csv.DictReader((SHARED / TABLE).read_text().splitlines(), delimiter="\t")
    return [
        pytest.param(row["file"], row["solver"], float(row["objective"]), id=f"{row['file']}-{row['solver']}")
        for row in rows
        if int(row["solver"]) in TRAINABLE
    ]


@pytest.mark.parametrize(("name", "solver", "optimum"), known_optima())
def test_reaches_the_optimum(shared, device, name, solver, optimum):
    path = shared(f"data/libsvm/{name}")
    report = certified_fit(read_once(path), "-s", solver, "-B", 1, device=device, path=path).report
    assert report["objective"] == pytest.approx(optimum, rel=1e-4)
    assert report["objective"] * (1 - report["gap"]) <= optimum * (1 + TABLE_ROUNDING)
