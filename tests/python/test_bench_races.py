"""The parts of the benchmark that race whole commands against LIBLINEAR's. Nothing here depends on a time."""

from pathlib import Path

import numpy as np
import pytest
from harness import BUILD
from samples import sample
from suite import judge, objectives, programs, races, text
from suite.arrays import Arrays
from suite.cases import FailureError
from suite.datasets import DataSet
from suite.settings import Settings


@pytest.fixture
def track(tmp_path, monkeypatch):
    monkeypatch.setattr(programs, "ENOUGH", ((1, 0.0),))
    data = DataSet(tmp_path)
    sample().write(data.train)
    Arrays.parse(data.train).save(data.prefix)
    settings = Settings(BUILD, tmp_path, tmp_path, None, tmp_path, None, threads=1, scale=1, timeout=60)
    return races.Track(settings, data, "cpu")


@pytest.mark.parametrize("solver", [group[0] for group in objectives.EQUIVALENTS])
def test_the_recomputed_objective_is_the_reported_one(treadle, solver):
    sample(solver, labels=(5, -2, 0)).write("data")
    report = treadle.json("train", "-s", solver, "data", "model")
    recomputed = objectives.of_model(Arrays.parse(Path("data")), Path("model"), solver)
    assert recomputed == pytest.approx(report["objective"], rel=1e-6)


def test_the_gap_is_tightened_until_the_peer_is_matched(treadle, track):
    treadle("train", "-s", 3, "--gap", 1e-6, track.data.train, "model")
    target = objectives.of_model(track.data.arrays, Path("model"), 3)
    timing = programs.Timing([programs.Run(1.0, 0, "")])
    details = races.against(track, 3, [races.Finish("-s 3", timing, target)]).details
    assert "--gap" in details["options"]
    assert details["objective"] <= target * (1 + races.SUMMING_ERROR)


def test_a_peer_that_cannot_be_matched_fails_the_row(track):
    with pytest.raises(FailureError, match="stops at"):
        races.against(track, 0, [races.Finish("-s 0", programs.Timing([programs.Run(1.0, 0, "")]), 1.0)])


def test_files_read_the_same_in_pieces(treadle, monkeypatch):
    sample(labels=range(5), columns=60).write("data")
    treadle("train", "data", "model")
    arrays, model = Arrays.parse(Path("data")), judge.Model.read(Path("model"))
    monkeypatch.setattr(text, "PIECE_BYTES", 2000)
    np.testing.assert_equal(vars(Arrays.parse(Path("data"))), vars(arrays))
    np.testing.assert_equal(vars(judge.Model.read(Path("model"))), vars(model))
