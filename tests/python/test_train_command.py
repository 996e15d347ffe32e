"""How `train` reads its loss, and the files that it reads and writes beside the data."""

import csv
import re
from pathlib import Path

import numpy as np
import pytest
from samples import sample

CLASSES = ("--loss", "multiclass-hinge")


@pytest.fixture(autouse=True)
def _data(_in_empty_folder):
    sample(rows=60, columns=5).write("data")


def model_text(treadle, *options):
    return treadle("train", "-q", *options, "data", "-").stdout


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        *[(f"--loss {word}", "choose hinge, .* one-class, or a formula") for word in ("hing", "f-score", "hubber:2")],
        *[(f"--loss {word}", f"no loss '{word}'") for word in ("formula", "callback")],
        ("--loss huber:-1", "negative"),
        ("--loss huber:", "parameter"),
        ("--loss f1:2", "write f-beta:2"),
        ("--gap 0", "--gap needs a number above 0"),
        ("--max-iterations 0", "--max-iterations"),
        ("--solver 3", "after -s"),
        ("--task ranking", "--task"),
        ("--format json", "--format"),
        *[(f"--bundle-memory {size}", "such as 500M") for size in ("0", "-1G", "G", "2X", "2Gx", "nan", "1e30")],
        ("--trace nowhere/trace", "nowhere/trace: cannot write"),
        ("--trace ./absent.model", "the trace and the model"),
        ("--trace - --json", "standard output"),
    ],
)
def test_bad_options(treadle, options, cause):
    assert re.search(cause, treadle.refuses("train", *options.split(), "absent"))


def test_a_mistake_in_a_formula_is_pointed_at(treadle):
    lines = treadle("train", "--loss", "(f - z)^2", "absent", status=1).stderr.splitlines()
    assert lines[1:] == ["  (f - z)^2", "       ^"]


@pytest.mark.parametrize(
    ("alias", "name"),
    [
        ("AUC", "roc-area"),
        ("f1", "f-beta:1"),
        ("pinball:0.25", "quantile:0.25"),
        ("least_squares", "squared"),
        ("crammer-singer", "multiclass-hinge"),
    ],
)
def test_aliases(treadle, alias, name):
    assert model_text(treadle, "--loss", alias) == model_text(treadle, "--loss", name)


def test_the_report_names_the_loss_the_method_and_the_bound(treadle):
    options = ("train", "--loss", "hinge", "--solver", "bundle", "--lambda", 0.05, "data")
    report = treadle.json(*options)
    assert (report["loss"], report["method"], report["cost"]) == ("hinge", "bundle", pytest.approx(1 / 3))
    printed = dict(line.split(maxsplit=1) for line in treadle(*options).stdout.splitlines())
    assert float(printed["bound"]) == pytest.approx(report["lower_bound"], rel=1e-9)
    assert printed["method"] == f"bundle, {report['iterations']} iterations"


def test_a_trace_on_standard_output_moves_the_report(treadle):
    result = treadle("train", "--trace", "-", "data")
    assert next(csv.DictReader(result.stdout.splitlines()))["iteration"] == "0"
    assert result.stderr.startswith("objective")


def test_a_trace_that_fails_spares_the_model(treadle):
    assert "/dev/full" in treadle.refuses("train", "--trace", "/dev/full", "data", "model")
    assert Path("model").read_text() == model_text(treadle)


@pytest.mark.parametrize("words", ["--trace data data", "--trace costs data", "data costs"])
def test_no_output_overwrites_an_input(treadle, words):
    Path("costs").write_text("0 1\n1 0\n")
    assert "overwrite" in treadle.refuses("train", *CLASSES, "--costs", "costs", *words.split())


def test_costs_are_read_as_a_table(treadle):
    Path("plain").write_text("0 1\n5 0\n")
    Path("sheet").write_bytes(b"\xef\xbb\xbfhealthy;ill\r\n0;1\r\n5;0\r\n")
    Path("turned").write_text("0 5\n1 0\n")
    plain, sheet, turned = (model_text(treadle, *CLASSES, "--costs", name) for name in ("plain", "sheet", "turned"))
    assert plain == sheet != turned
    assert plain.startswith("treadle_format 1\ntask classification\nloss multiclass-hinge\n")


@pytest.mark.parametrize(("text", "cause"), [("0 1 1\n1 0 1\n", "2 by 3"), ("0 1\n1 x\n", "line 2: column 2")])
def test_a_bad_table_of_costs(treadle, text, cause):
    Path("costs").write_text(text)
    assert cause in treadle.refuses("train", *CLASSES, "--costs", "costs", "data")


@pytest.mark.parametrize(
    "loss",
    ["exponential", "f-beta", "roc-area", "quantile:0.9", "ranking", "abs(1 - y*f)", "multiclass-hinge --costs costs"],
)
def test_liblinear_refuses_our_format_and_agrees_when_given_its_own(treadle, liblinear_predict, loss):
    Path("costs").write_text("0 1\n3 0\n")
    options = ("train", "-B", 2, "--loss", *re.split(" (--costs) ", loss))
    treadle(*options, "data", "ours")
    assert "treadle_format" in liblinear_predict("data", "ours", "output", status=1).stderr
    assert "warning" not in treadle(*options, "--format", "liblinear", "data", "theirs").stderr
    treadle("predict", "data", "ours", "expected")
    liblinear_predict("data", "theirs", "output")
    assert np.loadtxt("output") == pytest.approx(np.loadtxt("expected"), rel=1e-12)


def test_forcing_the_format_warns_when_predictions_change(treadle):
    assert "threshold" in treadle("train", "--loss", "roc-area", "--format", "liblinear", "data").stderr
