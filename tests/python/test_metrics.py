"""predict's decision values and metrics for each kind of model, against scikit-learn."""

from pathlib import Path

import numpy as np
import pytest
from harness import parse_json
from scipy import special
from sklearn import metrics

ROWS = 400
KINDS = {
    "logistic": "solver_type L2R_LR",
    "hinge": "solver_type L2R_L1LOSS_SVC_DUAL",
    "crammer-singer": "solver_type MCSVM_CS",
    "squared": "solver_type L2R_L2LOSS_SVR",
    "one-class": "solver_type ONECLASS_SVM\nrho 0.5",
    "novelty": "treadle_format 1\ntask one-class\nloss novelty 0.5\nrho 0.5",
    "roc-area": "treadle_format 1\ntask classification\nloss roc-area\nrho 0.5",
    "f1": "treadle_format 1\ntask classification\nloss f-beta 1",
    "f2": "treadle_format 1\ntask classification\nloss f-beta 2",
    "multiclass-hinge": "treadle_format 1\ntask classification\nloss multiclass-hinge",
    "quantile": "treadle_format 1\ntask regression\nloss quantile 0.9",
    "poisson": "treadle_format 1\ntask regression\nloss poisson",
    "ranking": "treadle_format 1\ntask ranking\nloss ranking",
}
ALWAYS = {"accuracy", "correct", "mse", "squared_correlation", "rows", "device"}
FILES = ("data", "model", "output")


@pytest.fixture
def random():
    return np.random.default_rng(1)


def write_case(kind, labels, scores, classes=(), groups=None):
    """A model whose weights are the identity, so that each row's values are its scores."""
    scores = np.reshape(scores, (len(labels), -1))
    header = [KINDS[kind], f"nr_class {len(classes) or 2}", f"nr_feature {scores.shape[1]}", "bias -1"]
    header += [f"label {' '.join(map(str, classes))}"] if classes else []
    weights = [" ".join(map(str, row)) for row in np.eye(scores.shape[1])]
    Path("model").write_text("\n".join([*header, "w", *weights, ""]))
    qids = [""] * len(labels) if groups is None else [f" qid:{group}" for group in groups]
    entries = ("".join(f" {index}:{value!r}" for index, value in enumerate(row, 1)) for row in scores.tolist())
    Path("data").write_text("".join(f"{y}{qid}{x}\n" for y, qid, x in zip(labels, qids, entries, strict=True)))


def check_metrics(treadle, expected, *options):
    result = treadle("predict", "--json", *options, *FILES)
    measured = {key: value for key, value in parse_json(result.stdout).items() if key not in ALWAYS}
    assert measured == pytest.approx(expected, rel=1e-11)
    assert not result.stderr


def tied_scores(random, signal):
    return np.round(signal + random.normal(size=np.shape(signal)), 1)


def ndcg(labels, scores, groups, places=None):
    members = [groups == group for group in np.unique(groups)]
    return np.mean([metrics.ndcg_score([2.0 ** labels[rows] - 1], [scores[rows]], k=places) for rows in members])


@pytest.mark.parametrize(
    ("kind", "classes", "scores", "lines"),
    [
        ("hinge", (0, 1), [0.1, 0], ["labels 0 1", "0 0.10000000000000001", "1 0"]),
        ("roc-area", (1, -1), [0.5, 0.75], ["labels 1 -1", "-1 0", "1 0.25"]),
        ("crammer-singer", (3, 4), [[1, 2], [-1, -2]], ["labels 3 4", "3 1 2", "4 -1 -2"]),
        ("multiclass-hinge", (3, 4), [[1, 2], [-1, -2]], ["labels 3 4", "4 1 2", "3 -1 -2"]),
        ("multiclass-hinge", (3, 4), [[1, 1], [-1, -1]], ["labels 3 4", "3 1 1", "3 -1 -1"]),
        ("hinge", (7, 5, 6), [[1, 2, 2], [0, 0, 3]], ["labels 7 5 6", "5 1 2 2", "6 0 0 3"]),
        ("one-class", (), [0.5, 2], ["-1 0", "1 1.5"]),
        ("novelty", (), [0.5, 2], ["-1 0", "1 1.5"]),
        ("poisson", (), [0, -1000], ["1 0", "0 -1000"]),
        ("quantile", (), [2.5, -1], ["2.5 2.5", "-1 -1"]),
        ("ranking", (), [2.5, -1], ["2.5 2.5", "-1 -1"]),
    ],
)
def test_predictions_and_decision_values(treadle, device, kind, classes, scores, lines):
    write_case(kind, [0, 1], scores, classes)
    options = ("-q", "--device", device, "data", "model", "-")
    assert treadle("predict", "--decision-values", *options).stdout.splitlines() == lines
    assert treadle("predict", *options).stdout.split() == [line.split()[0] for line in lines[-2:]]


@pytest.mark.parametrize("classes", [(1, -1), (0, 1), (7, 2)])
def test_the_greater_label_is_positive(treadle, device, random, classes):
    labels = random.choice(classes, ROWS, p=[0.3, 0.7])
    scores = tied_scores(random, np.where(labels == classes[0], 0.5, -0.5))
    write_case("logistic", labels, scores, classes)
    truth, guess = labels == max(classes), np.where(scores > 0, *classes) == max(classes)
    chance = special.expit(scores if classes[0] > classes[1] else -scores)
    expected = {
        "auc": metrics.roc_auc_score(truth, chance),
        "f1": metrics.f1_score(truth, guess),
        "f_beta:0.5": metrics.fbeta_score(truth, guess, beta=0.5),
        "f_beta:1e+200": metrics.recall_score(truth, guess),
        "log_loss": metrics.log_loss(truth, chance),
    }
    check_metrics(treadle, expected, "--device", device, "--metric", ",".join(expected))


def test_many_classes_are_averaged(treadle, random):
    classes = (5, -2, 9, 3)
    labels = random.choice(classes, ROWS, p=[0.2, 0.3, 0.5, 0])
    scores = tied_scores(random, labels[:, None] == classes)
    write_case("logistic", labels, scores, classes)
    guess = np.array(classes)[scores.argmax(axis=1)]
    chances = special.expit(scores) / special.expit(scores).sum(axis=1, keepdims=True)
    expected = {
        "auc": metrics.roc_auc_score(labels[:, None] == classes[:3], scores[:, :3], average="macro"),
        "f1": metrics.f1_score(labels, guess, average="macro"),
        "f_beta:2": metrics.fbeta_score(labels, guess, beta=2, average="macro"),
        "log_loss": metrics.log_loss(labels, chances[:, np.argsort(classes)], labels=sorted(classes)),
    }
    check_metrics(treadle, expected, "-b", 1, "--metric", "auc,F1", "--metric=f-beta:2,log-loss")


def test_classifiers_get_the_metric_of_their_loss(treadle, random):
    labels = random.choice([1, -1], ROWS)
    scores = tied_scores(random, labels / 2)
    f1 = metrics.f1_score(labels > 0, scores > 0)
    for kind, expected in {
        "hinge": {},
        "logistic": {"log_loss": metrics.log_loss(labels, special.expit(scores))},
        "roc-area": {"auc": metrics.roc_auc_score(labels, scores)},
        "f1": {"f1": f1},
        "f2": {"f1": f1, "f_beta": metrics.fbeta_score(labels > 0, scores > 0, beta=2)},
    }.items():
        write_case(kind, labels, scores, (1, -1))
        check_metrics(treadle, expected)


def test_two_columns_are_ordered_by_their_difference(treadle, random):
    labels = random.choice([0, 1], ROWS)
    scores = tied_scores(random, labels[:, None] == [0, 1])
    write_case("multiclass-hinge", labels, scores, (0, 1))
    check_metrics(treadle, {"auc": metrics.roc_auc_score(labels, scores[:, 1] - scores[:, 0])}, "--metric", "auc")


def test_quantiles_and_counts(treadle, random):
    scores = random.uniform(0.1, 2, ROWS)
    labels = random.poisson(np.exp(scores))
    write_case("poisson", labels, scores)
    check_metrics(treadle, {"deviance": metrics.mean_poisson_deviance(labels, np.exp(scores))})
    np.testing.assert_allclose(np.loadtxt("output"), np.exp(scores), rtol=1e-15, equal_nan=False)
    check_metrics(treadle, {"pinball": metrics.mean_pinball_loss(labels, np.exp(scores))}, "--metric", "pinball")
    write_case("quantile", labels, scores)
    check_metrics(treadle, {"pinball": metrics.mean_pinball_loss(labels, scores, alpha=0.9)})
    expected = {
        "pinball:0.2": metrics.mean_pinball_loss(labels, scores, alpha=0.2),
        "mae": metrics.mean_absolute_error(labels, scores),
        "deviance": metrics.mean_poisson_deviance(labels, scores),
    }
    check_metrics(treadle, expected, "--metric", ",".join(expected))


def test_ndcg_of_scattered_groups_with_ties(treadle, random):
    groups = random.choice([-(2**63), -1, 0, 5, 2**62], ROWS, p=[0.05, 0.05, 0.2, 0.2, 0.5])
    labels = random.choice([0, 0, 0.5, 1, 4], ROWS) * (groups != -1)
    scores = tied_scores(random, labels / 8)
    write_case("ranking", labels, scores, groups=groups)
    check_metrics(treadle, {"ndcg": ndcg(labels, scores, groups)})
    expected = {f"ndcg:{places}": ndcg(labels, scores, groups, places) for places in (1, 10, 1000)}
    check_metrics(treadle, expected, "--metric", ",".join(expected))


@pytest.mark.parametrize("kind", ["squared", "one-class", "novelty"])
def test_any_single_score_can_be_ranked(treadle, random, kind):
    labels = random.choice([0, 1], ROWS)
    scores = tied_scores(random, labels)
    write_case(kind, labels, scores)
    expected = {"auc": metrics.roc_auc_score(labels, scores), "ndcg": ndcg(labels, scores, np.zeros(ROWS))}
    check_metrics(treadle, expected, "--metric", "auc,ndcg")


@pytest.mark.parametrize(
    ("kind", "classes", "labels", "scores", "expected"),
    [
        ("logistic", (1, 2), [1, 2], [-5000, -5000], {"log_loss": 2500}),
        ("logistic", (1, 2, 3), [1], [[-9000, -5000, -5000]], {"log_loss": 4000 + np.log(2)}),
        ("logistic", (1, 2, 3), [1], [[9000, -5000, -5000]], {"log_loss": 0}),
        ("poisson", (), [1, 0], [-5000, -5000], {"deviance": 4999}),
        ("poisson", (), [1, 3], [5000, 1e300], {"deviance": 2 * np.exp(300)}),
        ("ranking", (), [5000, 0], [1, 2], {"ndcg": 1 / np.log2(3)}),
    ],
)
def test_extreme_numbers_do_not_overflow(treadle, kind, classes, labels, scores, expected):
    write_case(kind, labels, scores, classes)
    check_metrics(treadle, expected)
    assert np.isfinite(np.loadtxt("output")).all()
    assert treadle.json("predict", *FILES).get("mse", 0) is not None


@pytest.mark.parametrize(
    ("kind", "classes", "options", "lines"),
    [
        ("logistic", (1, 0), "", ["Accuracy = 50% (1/2)"]),
        ("logistic", (1, 0), "--metric accuracy,log-loss,log_loss", ["Accuracy = 50% (1/2)", "Log loss = 0.720095"]),
        ("f2", (1, 0), "", ["Accuracy = 50% (1/2)", "F1 = 0.666667", "F-beta = 0.833333 (beta 2)"]),
        ("ranking", (), "", ["NDCG = 1"]),
        ("ranking", (), "--metric ndcg:3,mse", ["NDCG = 1 (top 3)", "Mean squared error = 1"]),
        ("ranking", (), "-q", []),
    ],
)
def test_text_report(treadle, kind, classes, options, lines):
    write_case(kind, [1, 0], [2, 1], classes)
    assert treadle("predict", *options.split(), *FILES).stdout.splitlines() == lines


@pytest.mark.parametrize(
    ("kind", "classes", "labels", "scores", "metric", "cause"),
    [
        ("roc-area", (1, -1), [1, 1, 1], [1, 2, 3], "auc", "every label is 1"),
        ("squared", (), [1, 2, 3], [1, 2, 3], "auc", "two labels"),
        ("hinge", (1, 2, 3), [4, 5, 6], np.eye(3), "auc", "model's classes"),
        ("f1", (1, -1), [-1, -1, -1], [-1, -2, -3], "f1", "positive class, 1"),
        ("logistic", (1, -1), [1, 0, 2], [1, 2, 3], "log_loss", "label 0"),
        ("poisson", (), [1, -2, -3], [1, 2, 3], "deviance", "is -2"),
        ("squared", (), [1, 2, 3], [1, -0.5, 3], "deviance", "is -0.5"),
        ("ranking", (), [1, -1, 1], [1, 2, 3], "ndcg", "negative"),
        ("ranking", (), [0, 0, 0], [1, 2, 3], "ndcg", "no row is relevant"),
        ("squared", (), [1, 2, 1e200], [1, 2, 3], "mse", "overflows"),
    ],
)
def test_an_undefined_metric_is_null_with_a_warning(treadle, kind, classes, labels, scores, metric, cause):
    write_case(kind, labels, scores, classes)
    result = treadle("predict", "--json", "--metric", metric, *FILES)
    assert parse_json(result.stdout)[metric] is None
    [warning] = result.stderr.splitlines()
    assert "undefined" in warning
    assert cause in warning
    assert len(np.loadtxt("output")) == 3


@pytest.mark.parametrize(
    ("kind", "classes", "options", "cause"),
    [
        ("hinge", (1, -1), "--metric log-loss", "logistic"),
        ("hinge", (1, -1), "--metric mae", "regression"),
        ("hinge", (1, 2, 3), "--metric ndcg", "one score"),
        ("squared", (), "--metric accuracy", "classifier"),
        ("ranking", (), "--metric deviance", "regression"),
        ("squared", (), "--metric mae,roc", "unknown metric 'roc'"),
        ("squared", (), "--metric mae,", "unknown metric ''"),
        ("squared", (), "--metric auc:2", "no parameter"),
        ("squared", (), "--metric ndcg:0", "above 0"),
        ("squared", (), "--metric ndcg:2.5", "whole number"),
        ("squared", (), "--metric pinball:1", "between 0 and 1"),
        ("squared", (), "--metric pinball:x", "'x'"),
        ("squared", (), "--metric " + ",".join(f"ndcg:{places}" for places in range(1, 34)), "at most 32"),
        ("roc-area", (1, -1), "-b 1", "probabilities"),
        ("logistic", (1, -1), "-b 1 --decision-values", "not for both"),
    ],
)
def test_refusals_come_before_the_data_are_read(treadle, kind, classes, options, cause):
    write_case(kind, [1], np.ones(3 if len(classes) == 3 else 1), classes)
    Path("data").write_text("no data")
    assert cause in treadle.refuses("predict", *options.split(), *FILES)
    assert not Path("output").exists()


def test_a_score_that_is_not_a_number_has_no_order(treadle):
    Path("model").write_text(KINDS["squared"] + "\nnr_class 2\nnr_feature 2\nbias -1\nw\n1e300\n-1e300\n")
    Path("data").write_text("1 1:1e300 2:1e300\n0 1:1\n")
    result = treadle("predict", "--metric", "auc,ndcg", *FILES)
    assert result.stdout.splitlines()[2:] == ["AUC = undefined", "NDCG = undefined"]
    assert result.stderr.count("not a number") == 2


def test_only_ndcg_needs_a_qid_on_every_row(treadle):
    write_case("ranking", [1], [1])
    Path("data").write_text("1 qid:1 1:1\n0 1:0.5\n")
    assert "line 2" in treadle.refuses("predict", *FILES)
    check_metrics(treadle, {"auc": 1}, "--metric", "auc")


def test_many_pieces_give_the_same_on_any_thread_count(treadle, random):
    labels, groups = random.choice([0, 1], 50_000), random.integers(5, size=50_000)
    scores = labels + random.normal(size=len(labels))
    write_case("logistic", labels, scores, (1, 0), groups)
    expected = {
        "auc": metrics.roc_auc_score(labels, scores),
        "f1": metrics.f1_score(labels, scores > 0),
        "log_loss": metrics.log_loss(labels, special.expit(scores)),
        "ndcg": ndcg(labels, scores, groups),
    }
    options = ("--metric", ",".join(expected), "--decision-values", "--threads")
    check_metrics(treadle, expected, *options, 3)
    assert np.array_equal(np.loadtxt("output", skiprows=1)[:, 1], scores)
    assert treadle.json("predict", *options, 1, *FILES) == treadle.json("predict", *options, 4, *FILES)
