"""Cross-validation and the search for C, judged by LIBLINEAR and by the same fits run one by one."""

import ctypes
import itertools
import re
from pathlib import Path

import numpy as np
import pytest
from harness import parse_json
from samples import labelled, matrix, sample

THREE = (3, 1, 2)


def lines_of(data):
    data.write("data")
    return Path("data").read_text().splitlines(keepends=True)


def write_lines(name, lines):
    Path(name).write_text("".join(lines))


def liblinear_folds(rows, count):
    """Each fold's rows, and all the others, in the order that the C library's own rand() gives."""
    libc = ctypes.CDLL(None)
    libc.srand(1)
    order = list(range(rows))
    for i in range(rows):
        j = i + libc.rand() % (rows - i)
        order[i], order[j] = order[j], order[i]
    cuts = [fold * rows // count for fold in range(count + 1)]
    return [(order[a:b], order[:a] + order[b:]) for a, b in itertools.pairwise(cuts)]


def one_by_one(treadle, lines, count, *options, metric="accuracy", weights=None):
    """The mean objective and the pooled metric, from a file for each fold."""
    objective = score = 0
    for held_out, kept in liblinear_folds(len(lines), count):
        write_lines("kept", [lines[row] for row in kept])
        write_lines("held-out", [lines[row] for row in held_out])
        if weights is not None:
            np.savetxt("kept-weights", weights[kept])
        weighting = () if weights is None else ("--weights", "kept-weights")
        objective += treadle.json("train", "--device", "cpu", *options, *weighting, "kept", "model")["objective"]
        measured = treadle.json("predict", "--metric", metric, "held-out", "model", "/dev/null")
        score += measured[metric.replace("-", "_")] * len(held_out)
    return objective / count, score / len(lines)


def read_path():
    return np.atleast_1d(np.genfromtxt("path.csv", delimiter=",", names=True))


@pytest.mark.parametrize(
    ("options", "labels", "metric"),
    [
        ("-s 0 -B 1 -w2 3", (2, 1), "log-loss"),
        ("-s 0 --balanced", (1, 2, 3, 4, 5, 6, 7), "log-loss"),
        ("-s 2 --lambda 0.01", THREE, "accuracy"),
        ("-s 3", (1, -1), "accuracy"),
        ("-s 3 --solver bundle", (1, -1), "accuracy"),
        ("-s 4 -w1 2", THREE, "accuracy"),
        ("-s 6 -c 0.5 -B 1 -R", (1, -1), "log-loss"),
        ("-s 11", None, "mse"),
        ("-s 21 -n 0.3", (1, -1), "accuracy"),
        ("--loss softmax --balanced", THREE, "log-loss"),
        ("--loss quantile:0.8 -B 1", None, "pinball"),
        ("--loss roc-area -c 0.1", (1, -1), "accuracy"),
    ],
)
def test_folds_side_by_side_equal_the_same_fits_one_by_one(treadle, device, options, labels, metric):
    features = matrix(100, 8, 0.8)
    lines = lines_of(
        labelled(abs(features) if "21" in options else features, labels)
    )  # around 0, one class has no side
    options = (*options.split(), "--gap", 1e-7)
    report = treadle.json(
        "train", "--device", device, *options, "-v", 3, "--metric", metric, "--path", "path.csv", "data"
    )
    objective, score = one_by_one(treadle, lines, 3, *options, metric=metric)
    assert report["converged"]
    assert report["gap"] <= 1e-7
    assert report["device"].startswith(device)
    assert read_path()["objective"][0] == pytest.approx(objective, rel=3e-7, abs=1e-9)
    assert report["score"] == pytest.approx(score, rel=2e-3)
    assert not Path("data.model").exists()


def test_row_weights_stay_with_their_rows(treadle, device):
    lines = lines_of(sample(0, THREE, rows=100))
    weights = np.arange(100) % 4 / 2
    np.savetxt("weights", weights)
    options = ("-s", 0, "--balanced", "--gap", 1e-9)
    treadle("train", "--device", device, *options, "--weights", "weights", "-v", 3, "--path", "path.csv", "data")
    [point] = read_path()
    assert (point["objective"], point["score"]) == pytest.approx(
        one_by_one(treadle, lines, 3, *options, weights=weights)
    )


@pytest.mark.parametrize("options", ["-s 0", "-s 6", "--loss softmax"])
def test_points_of_a_search_equal_single_runs(treadle, device, options):
    sample(0, THREE if "softmax" in options else (1, -1), rows=150, density=0.9).write("data")
    options = (*options.split(), "--gap", 1e-8, "--metric", "log-loss")
    report = treadle.json("train", "--device", device, *options, "-C", "--path", "path.csv", "data")
    path = read_path()
    assert np.all(path["C"][1:] == 2 * path["C"][:-1])
    assert report["points"] == len(path) > 10
    assert (report["cost"], report["score"]) == (path["C"][path["score"].argmin()], path["score"].min())
    for point in path[2::5]:
        treadle("train", "--device", "cpu", *options, "-c", point["C"], "-v", 5, "--path", "path.csv", "data")
        [single] = read_path()
        assert point["objective"] == pytest.approx(single["objective"], rel=3e-8)
        assert point["score"] == pytest.approx(single["score"], rel=1e-3)


@pytest.mark.parametrize(
    ("options", "last_line"),
    [
        ("-s 0 -v 5", "Cross Validation Accuracy = 82.2222%"),
        ("-s 2 -v 5", "Cross Validation Accuracy = 82.5926%"),
        ("-C", "Best C = 0.000488281  CV accuracy = 83.3333%"),
        ("-C -s 0", "Best C = 0.00390625  CV accuracy = 83.3333%"),
        ("-C -s 11", "Best C = 0.015625 Best p = 0  CV MSE = 0.5148"),
    ],
)
def test_the_results_on_heart_scale_are_liblinears(treadle, shared, device, options, last_line):
    lines = treadle(
        "train", "--device", device, "-q", *options.split(), shared("data/libsvm/heart_scale")
    ).stdout.splitlines()
    assert lines[:-1] == ["Doing parameter search with 5-fold cross validation."] * ("-C" in options)
    assert lines[-1].startswith(last_line)


def split_numbers(text):
    number = r"-?\d+\.?\d*(?:e[-+]\d+)?"
    return re.sub(number, "#", text), [float(word) for word in re.findall(number, text)]


def rare_class(labels, rare):
    data = sample(0, labels, rows=40, columns=6, density=0.5)
    data.y[7] = rare
    return data


@pytest.mark.parametrize(
    ("options", "data"),
    [
        ("-s 0 -v 4 -B 1", sample(0, THREE)),
        ("-s 2 -v 7 -w1 3", sample(2, (2, 1), density=0.05)),  # an empty row is predicted by its fold's order of labels
        ("-s 11 -v 3", sample(11)),
        ("-s 0 -v 1000", sample(0, rows=270, columns=5)),
        ("-s 2 -v 5", rare_class(THREE, 9)),
        ("-s 2 -v 5", rare_class((2, 1), 9)),
        ("-s 0 -v 5", rare_class((1,), 9)),
        ("-s 4 -v 5", rare_class((2, 1), 9)),
    ],
)
def test_cross_validation_prints_what_liblinear_does(treadle, liblinear_train, device, options, data):
    data.write("data")
    ours = treadle("train", "--device", device, *options.split(), "--gap", 1e-9, "data")
    theirs = liblinear_train("-q", *options.split(), "-e", 1e-7, "data")
    (our_words, our_numbers), (their_words, their_numbers) = split_numbers(ours.stdout), split_numbers(theirs.stdout)
    assert our_words == their_words
    assert our_numbers == pytest.approx(their_numbers, rel=1e-4)
    assert ("each row is left out in turn" in ours.stderr) == ("1000" in options)
    assert ("every row of class 9 is in fold" in ours.stderr) == (9 in data.y)


@pytest.mark.parametrize("options", ["-s 0 -B 2", "-s 2 -c 0.3 -v 3", "-s 11 -p 0.4"])
def test_a_search_walks_liblinears_grid(treadle, liblinear_train, options):
    sample(int(options.split()[1]), rows=100, columns=5).write("data")

    def steps(program, *arguments):
        lines = program(*arguments, "-C", *options.split(), "data").stdout.splitlines()
        return dict(line.rsplit("=", 1) for line in lines if line.startswith("log2c"))

    ours, theirs = steps(treadle, "train", "--gap", 1e-12), steps(liblinear_train, "-e", 1e-8)
    common = [step for step in ours if step in theirs]  # each ends where its own weights come to rest
    assert next(iter(ours)) == next(iter(theirs))
    assert len(common) > len(theirs) * 0.8
    assert [float(ours[step]) for step in common] == pytest.approx([float(theirs[step]) for step in common], rel=1e-4)


def test_a_search_ends_once_the_weights_have_rested_five_times(treadle):
    """The optimum is 1 - 1 / (1 + 20 C), which moves by less than 1e-4 from C = 512 on."""
    write_lines("data", ["1 1:1\n"] * 10)
    treadle(
        "train", "--loss", "squared", "--solver", "newton", "-C", "--validate", "data", "--path", "path.csv", "data"
    )
    assert read_path()["C"][-1] == 512 * 2**4


def test_a_huge_feature_does_not_end_a_search_before_the_others_count(treadle):
    write_lines("data", ["1 1:1e9 2:1\n", "1 1:1e9 2:1\n", "-1 1:1e9 2:-1\n"] * 10)
    assert treadle.json("train", "-s", 0, "-C", "data")["accuracy"] == 100


def test_an_l1_path_begins_where_the_first_weight_leaves_zero(treadle):
    sample(0, THREE).write("data")
    treadle("train", "-s", 6, "-C", "--validate", "data", "--path", "path.csv", "data")
    nonzeros = read_path()["nonzeros"]
    assert nonzeros[0] == 0 < nonzeros[1] < nonzeros[-1]
    treadle("train", "-s", 6, "-C", "-c", 1e-6, "--path", "path.csv", "data")
    assert read_path()["nonzeros"][-1] > 0


@pytest.mark.parametrize("options", ["-s 0 -B 1 --scale", "-s 11 -p 0.5", "-s 4 -c 64", "--loss roc-area -c 64"])
def test_a_refit_is_the_fit_at_the_best_point(treadle, device, options):
    sample(11 if "11" in options else 0, THREE if "-s 4" in options else (2, 1), rows=80, columns=5).write("data")
    report = treadle.json("train", "--device", device, *options.split(), "-C", "--refit", "data")
    best = ("-c", report["cost"], *(("-p", report["parameter"]) if "-p" in options else ()))
    plain = treadle.json("train", *options.split(), *best, "data", "plain")
    assert report["converged"]
    assert report["refit"]["cost"] == report["cost"]
    assert report["refit"]["objective"] == pytest.approx(
        plain["objective"], rel=max(report["refit"]["gap"], plain["gap"]) + 1e-12
    )
    for model in ("data.model", "plain"):
        treadle("predict", "--decision-values", "data", model, f"{model}.scores")
    ours, theirs = (np.loadtxt(f"{model}.scores", comments="labels")[:, 1:] for model in ("data.model", "plain"))
    assert np.linalg.norm(ours - theirs) < 0.1 * np.linalg.norm(theirs)


@pytest.mark.parametrize(
    "options", ["-s 0 --scale -B 1 --metric auc", "-s 21 --metric f1", "--loss f-beta:2 --metric f-beta"]
)
def test_a_validation_file_is_scored_as_predict_would(treadle, device, options):
    sample(0, rows=100, columns=8).write("data")
    sample(0, rows=60, columns=10).write("other")
    report = treadle.json(
        "train", "--device", device, *options.split(), "--gap", 1e-8, "--validate", "other", "--refit", "data"
    )
    measured = treadle.json("predict", *options.split()[-2:], "other", "data.model", "/dev/null")
    assert report["folds"] == 0
    assert (report["score"], report["accuracy"]) == (measured[report["metric"].replace("-", "_")], measured["accuracy"])


def test_stratified_folds_spread_a_small_class(treadle):
    [(held_out, _), _] = liblinear_folds(20, 2)
    write_lines("data", ["2 2:1\n" if row in held_out[:2] else "1 1:1\n" for row in range(20)])
    plain, stratified = treadle("train", "-v", 2, "data"), treadle("train", "-v", 2, "--stratify", "data")
    assert plain.stdout == "Cross Validation Accuracy = 90%\n"
    assert "--stratify" in plain.stderr
    assert stratified.stdout == "Cross Validation Accuracy = 100%\n"
    assert not stratified.stderr


def test_ranking_keeps_each_group_in_one_fold(treadle, device):
    """Each group has a feature of its own, so a model that never saw the group can only tie its rows."""
    write_lines("data", [f"{row // 4 % 2} qid:{row % 4} {row % 4 + 1}:{row // 4 % 2 + 1}\n" for row in range(32)])
    result = treadle("train", "--device", device, "--loss", "ranking", "-v", 9, "data")
    assert "only 4 groups" in result.stderr
    assert result.stdout.startswith("Cross Validation NDCG = ")
    assert treadle.json("train", "--loss", "ranking", "-v", 2, "--metric", "auc", "data")["score"] == 0.5
    assert treadle.json("train", "--loss", "ranking", "--validate", "data", "--metric", "auc", "data")["score"] == 1


def test_a_fit_that_stops_short_is_reported_once(treadle):
    sample(0).write("data")
    result = treadle("train", "-s", 0, "-C", "--gap", 1e-12, "--max-iterations", 1, "--json", "data", "unwritten")
    assert parse_json(result.stdout)["converged"] is False
    assert result.stderr.count("did not converge") == 1
    assert "unwritten is not written" in result.stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-v 1", "at least 2 folds"),
        ("-v five", "-v needs"),
        ("--refit", "--refit needs -v, -C or --validate"),
        ("--path path.csv", "--path needs -v"),
        ("--metric auc", "--metric needs -v"),
        ("--stratify", "there are none"),
        ("--stratify --validate data", "there are none"),
        ("-v 2 --validate data", "give one"),
        ("-v 2 --metric auc,f1", "one metric"),
        ("-v 2 --metric mse", "does not suit"),
        ("-v 2 --trace steps.csv", "add --refit"),
        ("-v 2 --path data", "data"),
        ("-v 2 --refit --path data.model", "the same place"),
        ("-C --lambda 1", "takes no lambda"),
        ("-C -s 21", "no cost to search for"),
        ("-C -c 0", "above 0"),
        ("-v 2", "at least 2 rows"),
    ],
)
def test_refusals(treadle, options, cause):
    write_lines("data", ["1 1:1\n", "-1 2:1\n"] if "rows" not in cause else ["1 1:1\n"])
    assert cause in treadle.refuses("train", *options.split(), *(("-s", 11) if "rows" in cause else ()), "data")
