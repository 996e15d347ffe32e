"""Which options of `train` go together, which do nothing, and which model file they make."""

import re
from pathlib import Path

import numpy as np
import pytest
from fitting import DEFAULT_GAP, certified_fit
from loss_fitting import read_weights
from reference import Model
from samples import sample

ROWS = 60


@pytest.fixture(autouse=True)
def data(_in_empty_folder):
    Path("weights").write_text("1\n" * ROWS)
    rows = sample(rows=ROWS, columns=5, density=0.8)
    rows.x.data += 1  # around the origin, a one-class fit has nothing to find, and warns
    return rows.write("data")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-s 6 --solver bundle", "bundle method takes no L1"),
        ("--loss hinge --l1-ratio 0.5 --solver plain-bundle", "bundle method takes no L1"),
        ("--loss roc-area --l1-ratio 0.5", "roc-area loss needs the bundle method"),
        ("-s 5 --l1-ratio 0.5", "-s 5 .* --loss squared-hinge"),
        ("-s 6 --l1-ratio 0", "-s 6 .* --loss logistic"),
        *[(f"--l1-ratio {ratio}", "--l1-ratio") for ratio in (-1, 1.5, "nan")],
        *[(f"-R {bias}", "-R.* -B 1") for bias in ("", "-B 0")],
        ("-s 4 -B 1 -R --solver bundle", "no free bias"),
        ("-s 21 --solver bundle", "does not take the one-class"),
        ("-s 21 --l1-ratio 1", "one-class .* no L1"),
        *[(f"-s 21 {bias}", "one-class .* no bias") for bias in ("-B 0", "-B 1", "-R")],
        *[(f"-s 21 -n {nu}", "-n .* between 0 and 1") for nu in (-1, 0, 1, 8)],
        ("--loss one-class:1", "nu .* between 0 and 1"),
        ("--loss one-class:0.2 -n 0.3", "give one"),
        ("-s 3 --solver newton", "--solver lagrangian"),
        ("-s 0 --solver lagrangian", "--solver newton"),
        ("--loss f1 --solver lagrangian", "--solver bundle"),
        ("--loss ranking --weights weights", "no row weights"),
        ("--loss roc-area --balanced", "no class weights .--balanced"),
        ("--weights - --start -", "--weights and --start cannot share"),
        ("--max-seconds 0", "--max-seconds"),
        ("-m many", "-m needs"),
    ],
)
def test_refused_before_the_data_are_opened(treadle, options, cause):
    assert re.search(cause, treadle.refuses("train", *options.split(), "absent"))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--loss abs(f-y) --l1-ratio 1", "formula loss needs the bundle method"),
        ("--loss abs(f-y) --solver lagrangian", "--solver bundle"),
        ("--loss (f-y)^2 --solver lagrangian", "--solver newton"),
    ],
)
def test_refused_once_the_formula_is_examined(treadle, options, cause):
    assert cause in treadle.refuses("train", *options.split(), "data")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("# of each row\n1\n-2\n", "weights: line 3: .*-2.* negative"),
        ("1\nnan\n", "weights: line 2"),
        ("1\ninf\n", "weights: line 2"),
        ("1 2\n3 4\n", "one number a line"),
        ("0\n" * ROWS, "weights: every weight is 0"),
        ("1\n" * (ROWS - 1), "59 weights, but the data have 60 rows"),
        ("1\n" * (ROWS + 1), "61 weights, but the data have 60 rows"),
        ("1\n" * (ROWS - 1) + "1e200\n", "row 60 is 1e"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_file_of_weights(treadle, text, cause):
    Path("weights").write_text(text)
    assert re.search(cause, treadle.refuses("train", "--weights", "weights", "data"))


def test_the_model_does_not_overwrite_the_weights(treadle):
    assert "overwrite" in treadle.refuses("train", "--weights", "weights", "data", "weights")


@pytest.mark.parametrize(
    ("options", "idle"),
    [
        ("-s 11 -w1 2", "-w"),
        ("--loss novelty -w1 2", "-w"),
        ("--loss squared --balanced", "--balanced"),
        ("--loss squared -p 0.2", "-p"),
        ("--loss squared-epsilon-insensitive:0.3 -p 0.2", "-p"),
        ("--loss logistic -n 0.2", "-n"),
        ("-s 0 -n 8", "-n"),
        ("--loss one-class -c 2", "-c"),
        ("-s 21 --lambda 2", "--lambda"),
        ("--loss roc-area -B 1 -R", "-R"),
        ("-s 0 --bundle-memory 1G", "--bundle-memory"),
    ],
)
def test_an_idle_option_gets_a_note_and_changes_nothing(treadle, options, idle):
    noted, plain = (
        treadle("train", "-q", *words.split(), "data", "-") for words in (options, options.split(f" {idle}")[0])
    )
    assert re.fullmatch(f"treadle: note: {idle} has no effect.*\n", noted.stderr)
    assert (plain.stdout, plain.stderr) == (noted.stdout, "")


@pytest.mark.parametrize("solver", [0, 3, 11, 21])
def test_what_scripts_for_liblinear_always_pass_gets_no_note(treadle, solver):
    assert treadle("train", "-s", solver, "-c", 2, "-p", 0.2, "-n", 0.3, "-m", 2, "data").stderr == ""


@pytest.mark.parametrize(("labels", "noted"), [((0, 1), True), ((1, -1), False), ((0, 1, 2), False)])
def test_a_formula_on_two_labels_that_are_not_signs(treadle, labels, noted):
    sample(labels=labels).write("data")
    assert ("--task classification" in treadle("train", "--loss", "(f-y)^2", "data").stderr) == noted
    assert treadle("train", "--loss", "(f-y)^2", "--task", "regression", "data").stderr == ""


def test_labels_that_are_no_classes_suggest_a_loss(treadle):
    Path("data").write_text("0.5 1:1\n")
    assert "--loss squared" in treadle.refuses("train", "--loss", "logistic", "data")


@pytest.mark.parametrize("options", ["--loss logistic", "--loss squared-hinge"])
def test_beside_a_loss_the_tolerance_tightens_the_gap(data, options):
    certified_fit(data, *options.split(), "-e", 1e-10, within=DEFAULT_GAP * 1e-10 / 0.1)


@pytest.mark.parametrize(
    ("options", "header"),
    [
        ("-s 5", "solver_type L1R_L2LOSS_SVC"),
        ("-s 6 --l1-ratio 1", "solver_type L1R_LR"),
        ("-s 2 --l1-ratio 1", "solver_type L1R_L2LOSS_SVC"),
        ("--loss logistic --l1-ratio 1 --weights weights -B 2 -R --scale --balanced", "solver_type L1R_LR"),
        ("-s 7 --l1-ratio 0", "solver_type L2R_LR_DUAL"),
        ("--loss one-class", "solver_type ONECLASS_SVM"),
        ("-s 0 --l1-ratio 0.25", "treadle_format 1\ntask classification\nloss logistic\nl1_ratio 0.25"),
        ("--loss squared --l1-ratio 1", "treadle_format 1\ntask regression\nloss squared\nl1_ratio 1"),
        ("-s 3 --l1-ratio 1", "treadle_format 1\ntask classification\nloss hinge\nl1_ratio 1"),
        ("--loss softmax", "treadle_format 1\ntask classification\nloss softmax"),
    ],
)
def test_the_header_of_the_model(treadle, options, header):
    assert treadle("train", "-q", *options.split(), "data", "-").stdout.startswith(f"{header}\nnr_class 2\n")


def test_an_elastic_net_keeps_its_probabilities_in_both_formats(treadle, liblinear_predict):
    options = ("train", "-s", 0, "--l1-ratio", 0.5, "data")
    treadle(*options, "ours")
    assert treadle(*options, "theirs", "--format", "liblinear").stderr == ""
    treadle("predict", "-b", 1, "data", "ours", "expected")
    liblinear_predict("-b", 1, "data", "theirs", "output")
    assert Path("output").read_text() == Path("expected").read_text()


def test_the_report_counts_the_weights_that_are_not_zero(treadle):
    options = ("train", "-s", 6, "-c", 0.2, "-B", 1, "data", "model")
    nonzeros = treadle.json(*options)["nonzeros"]
    assert 0 < nonzeros == np.count_nonzero(read_weights("model")[1]) < 6
    assert f"nonzeros   {nonzeros} of 6\n" in treadle(*options).stdout


def test_a_one_class_model_has_rho_and_no_bias(treadle, data):
    data.x.data = np.abs(data.x.data)
    data.write("data")
    report, model = treadle.json("train", "-s", 21, "-n", 0.3, "data", "model"), Model.read("model")
    assert (model.bias, model.rho, report["cost"]) == (-1, report["rho"], 1)
    shortfall = np.maximum(model.rho - data.x @ model.weights, 0).sum()
    assert model.rho > 0
    assert report["objective"] == pytest.approx(np.sum(model.weights**2) / 2 - 0.3 * ROWS * model.rho + shortfall)
    assert f"rho        {model.rho:.10g}\n" in treadle("train", "--loss", "one-class:0.3", "data").stdout
    assert "rho" not in treadle.json("train", "data")


@pytest.mark.parametrize("options", ["-s 0", "-s 3", "--loss roc-area"])
def test_a_time_limit_that_has_passed_before_the_first_step(treadle, options):
    result = treadle("train", *options.split(), "--max-seconds", 1e-12, "data", "model")
    assert "time limit" in result.stderr
    assert "(not converged)" in result.stdout
    assert Path("model").exists()
    assert treadle.json("train", *options.split(), "--max-seconds", 1e6, "data")["converged"] is True
