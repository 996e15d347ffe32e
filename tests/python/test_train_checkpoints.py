"""--checkpoint and --restart. tests/c/test_train_checkpoint.c cancels a fit at each point in turn."""

import os
import resource
import signal
from pathlib import Path

import numpy as np
import pytest
from harness import PATIENCE_SECONDS, TREADLE, parse_json
from long_fits import ALWAYS, ENDLESS, REQUEUED, assert_resumes, first_objective, started, wait_for
from samples import sample

MANY_CLASSES = tuple(range(1, 21))  # more than one block holds
FITS = [
    ("-s 0 --solver newton", (1, -1)),
    ("-s 2 -B 3 -R --scale --solver newton", (1, -1)),
    ("-s 6 --solver newton", (1, -1)),
    ("-s 3 --solver lagrangian", (1, -1)),
    ("-s 21 --solver lagrangian", (1, -1)),
    ("-s 0 --solver newton", MANY_CLASSES),
    ("--loss softmax -B 1", (2, 3, 1)),
    ("-s 3 --solver bundle --scale", (2, 3, 1)),
    ("--loss roc-area", (1, -1)),
]


def write_data(labels=(1, -1), **shape):
    data = sample(labels=labels, **shape)
    data.x.data = np.abs(data.x.data)  # for the one-class loss
    if len(labels) > 3:
        data.y[: len(labels)] = labels
    data.write("data")


@pytest.mark.parametrize(("options", "labels"), FITS)
def test_writing_changes_no_bit_of_the_fit(treadle, device, options, labels):
    write_data(labels)
    words = ("train", *options.split(), "--device", device, "data")
    treadle(*words, "plain")
    assert not treadle(*words, "model", *ALWAYS).stderr
    assert Path("model").read_bytes() == Path("plain").read_bytes()
    treadle("predict", "data", "saved", os.devnull)


@pytest.mark.parametrize(("options", "labels"), FITS)
def test_a_fit_that_stops_short_goes_on_from_where_it_was(treadle, device, options, labels):
    write_data(labels)
    words = ("train", *options.split(), "--device", device, "data", "model")
    cold = treadle.json(*words)
    short = treadle.json(*words, *REQUEUED, "--max-iterations", cold["iterations"] // 2)
    assert short["converged"] is False
    assert Path("saved").read_bytes() == Path("model").read_bytes()
    resumed = treadle.json(*words, *REQUEUED, "--trace", "trace")
    if "-s 21" not in options:  # whose threshold is fitted again before the first step
        assert first_objective("trace") == pytest.approx(short["objective"], rel=1e-3)
    if "newton" in options:
        assert resumed["iterations"] < cold["iterations"]
    assert resumed["converged"] is True
    assert resumed["objective"] == pytest.approx(cold["objective"], rel=1e-3)


@pytest.mark.parametrize("options", ["-s 0 --scale -B 1", "-s 21", "--loss roc-area"])
def test_a_checkpoint_on_the_way_is_the_model_of_that_iteration(treadle, options):
    write_data()
    words = ("train", *options.split(), "data", "model")
    iterations = treadle.json(*words, *ALWAYS)["iterations"]
    treadle(*words, "--checkpoint", "short", "--max-iterations", iterations - 1)
    saved, short = (Path(name).read_text().split() for name in ("saved", "short"))
    for found, expected in zip(saved, short, strict=True):
        assert found == expected or float(found) == pytest.approx(float(expected), rel=1e-5, abs=1e-6)


def test_hashed_features_and_names_are_kept(treadle):
    Path("hashed").write_text("".join(f"{i % 2} {i % 7 + 1}:1 {2**30 + i % 5}:{i}\n" for i in range(40)))
    Path("table").write_text("kind,size,site\n" + "".join(f"k{i % 3},{i},s{i % 4}\n" for i in range(40)))
    for data in (["hashed"], ["--categorical", "site", "table"]):
        words = ("train", "-s", 0, "--scale", "--gap", 1e-9, *data, "model")
        treadle(*words, "--checkpoint", "saved", "--max-iterations", 1)
        assert Path("saved").read_text().startswith("treadle_format")
        assert Path("saved").read_bytes() == Path("model").read_bytes()


def test_one_command_line_begins_a_fit_and_ends_it(treadle):
    write_data()
    words = ("train", "-s", 0, "-c", 100, "--gap", 1e-10, "data", "model")
    cold = treadle.json(*words, "--solver", "newton")
    runs = [treadle(*words, *REQUEUED, "--max-iterations", 2, "--json") for _ in range(cold["iterations"])]
    assert ["afresh" in run.stderr for run in runs] == [True] + [False] * (len(runs) - 1)
    reports = [parse_json(run.stdout) for run in runs]
    assert reports[0]["converged"] is False
    assert reports[-1]["converged"] is True
    assert reports[-1]["objective"] == pytest.approx(cold["objective"], rel=1e-9)


def test_the_starting_model_serves_until_there_is_a_checkpoint(treadle):
    write_data()
    treadle("train", "-s", 0, "-c", 0.001, "data", "start")
    words = ("train", "-s", 0, "--max-iterations", 1, "--trace", "trace", "--start", "start", "data", "model")
    first = treadle(*words, *REQUEUED, "--json")
    assert "begins from --start" in first.stderr
    assert first_objective("trace") < 300 * np.log(2)
    treadle(*words, *REQUEUED)
    assert first_objective("trace") == pytest.approx(parse_json(first.stdout)["objective"], rel=1e-9)


def test_a_short_fit_writes_none_and_does_not_descend(treadle):
    write_data(columns=2000, density=0.01)
    assert treadle.json("train", "--device", "cpu", "data")["method"] == "descent"
    assert treadle.json("train", "--device", "cpu", "--checkpoint", "saved", "data")["method"] == "newton"
    assert not Path("saved").exists()


def test_a_killed_fit_leaves_a_whole_checkpoint_and_no_model(treadle):
    write_data(rows=2000, columns=300, density=0.1)
    with started(TREADLE, "train", *ENDLESS, *ALWAYS, "data", "model") as process:
        wait_for(Path("saved").exists, process)
        process.kill()
        assert process.wait() == -signal.SIGKILL
    assert not Path("model").exists()
    assert_resumes(treadle)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_saves_the_fit(treadle, number):
    write_data(rows=2000, columns=300, density=0.1)
    with started(TREADLE, "train", *ENDLESS, "--checkpoint", "saved", "--checkpoint-every", 0.2, "data") as process:
        wait_for(Path("saved").exists, process)
        Path("saved").unlink()
        process.send_signal(number)
        assert "restart from the checkpoint saved" in process.communicate(timeout=PATIENCE_SECONDS)[1]
    assert process.returncode == -number
    assert sorted(path.name for path in Path().iterdir()) == ["data", "saved"]
    treadle("predict", "data", "saved", os.devnull)


def test_a_checkpoint_that_cannot_be_written_costs_one_warning(treadle):
    write_data()
    Path("saved").write_text("older")
    words = ("train", "-s", 0, "--solver", "newton", "-q", "data", "-")
    full = treadle(*words, *ALWAYS, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)))
    [warning] = full.stderr.splitlines()
    assert "warning: the checkpoint is not saved: saved: cannot write" in warning
    assert full.stdout == treadle(*words).stdout
    assert Path("saved").read_text() == "older"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--checkpoint-every 5", "needs a --checkpoint"),
        ("--checkpoint saved --checkpoint-every 0", "above 0"),
        ("--checkpoint saved --solver descent", "descent keeps no checkpoint"),
        ("--checkpoint saved -v 3 --refit", "(--checkpoint) is for one fit"),
        ("--restart saved -C --refit", "--restart is for one fit"),
        ("--checkpoint absent/saved", "absent/saved: cannot write"),
        ("--checkpoint .", "cannot write"),
        ("--checkpoint -", "needs a file"),
        ("--checkpoint /dev/null", "needs a file"),
        ("--restart -", "needs the name of a file"),
        ("--checkpoint data", "overwrite the input"),
        ("--checkpoint other --weights other", "overwrite the input"),
        ("--checkpoint other --start other", "overwrite the input"),
        ("--checkpoint ./model", "the checkpoint and the model"),
        ("--checkpoint saved --trace saved", "the checkpoint and the trace"),
        ("--restart saved --trace saved", "the checkpoint and the trace"),
        ("--checkpoint other --restart other", "other: line 1"),
        ("--restart other/saved", "other/saved"),
    ],
)
def test_mistakes_are_refused_before_the_data_are_read(treadle, options, cause):
    for name in ("data", "other"):
        Path(name).write_text("neither data nor a model\n")
    assert cause in treadle.refuses("train", *options.split(), "data", "model")
    assert {path.read_text() for path in Path().iterdir()} == {"neither data nor a model\n"}
