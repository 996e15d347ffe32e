"""treadle info."""

import gzip
from pathlib import Path

import numpy as np
import pytest


def kinds(report):
    return {finding["kind"] for finding in report["suspicious"]}


def test_libsvm(treadle):
    Path("data").write_bytes(gzip.compress(b"1 0:2 2000000000:-3\n-1 0:0.5\n1 5:1\n"))
    assert treadle.json("info", "data") == {
        "format": "libsvm",
        "compression": "gzip",
        "index_base": 0,
        "refusal": None,
        "needed_options": None,
        "rows": 3,
        "columns": 2000000001,
        "columns_in_use": 3,
        "entries": 4,
        "values": {"least": -3, "greatest": 2},
        "scale": {"least": 1, "greatest": 3},
        "labels": {"least": -1, "greatest": 1},
        "classes": [{"label": -1, "rows": 1}, {"label": 1, "rows": 2}],
        "suspicious": [],
    }
    assert "libsvm, indices from 0; unpacked from gzip" in treadle("info", "data").stdout


ROW = np.arange(100)
LABEL, NOISE = ROW % 2, np.random.default_rng(0).uniform(1, 2, 100)
SUSPECTS = {
    "one-class": (np.ones(100), NOISE),
    "uneven-classes": (ROW < 2, NOISE),
    "measured-labels": (NOISE, NOISE[::-1]),
    "label-names-rows": (ROW, NOISE),
    "uneven-scales": (LABEL, NOISE, NOISE * 1e5),
    "label-copy": (LABEL, NOISE, LABEL),
    "row-numbers": (LABEL, NOISE, ROW),
    "constant-columns": (LABEL, NOISE, np.ones(100)),
    "empty-columns": (LABEL, NOISE, np.zeros(100)),
    "empty-rows": (LABEL, NOISE * (ROW > 0)),
    "dropped-rows": (LABEL, np.where(ROW == 3, np.nan, NOISE)),
}


@pytest.mark.parametrize("kind", SUSPECTS)
def test_each_finding_comes_alone(treadle, kind):
    np.save("data.npy", np.column_stack(SUSPECTS[kind]))
    assert kinds(treadle.json("info", "--missing", "drop", "data.npy")) == {kind}


def test_a_refused_table_gets_options_that_train_takes(treadle):
    rows = (f"{'ab'[row % 2]};user {row};{'xyz'[row % 3]};{row % 7 or ''};{row % 5},5\n" for row in range(1, 41))
    Path("data").write_text("kind;name;town;age;PassengerId\n" + "".join(rows))
    report = treadle.json("info", "data")
    assert report["refusal"] in treadle.refuses("train", "data")
    assert report["needed_options"] == "--categorical 3 --ignore 2 --missing mean"
    assert (report["separator"], report["decimal_comma"], report["header"]) == ("semicolon", True, True)
    assert (report["label_name"], report["columns"], kinds(report)) == ("kind", 5, {"id-column"})
    assert report["classes"] == [{"label": "b", "rows": 20}, {"label": "a", "rows": 20}]
    treadle("train", *report["needed_options"].split(), "data")
    with Path("data").open() as stream:
        assert report["needed_options"] in treadle("info", "-", stdin=stream).stdout
    assert "--categorical" in treadle.refuses("info", "-", input=Path("data").read_text())
