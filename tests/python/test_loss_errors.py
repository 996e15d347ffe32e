"""Labels that a loss cannot take, losses that are not convex, and options that cannot go together."""

import re
from pathlib import Path

import pytest
from real_samples import progress, signed_tumours, wines

ROWS = "1 1:0.5 2:1\n0 2:3\n"
COMMENTS = "# a heading\n#\n1 1:2 # a remark\n# another\n"


@pytest.fixture
def refusal(treadle):
    def train(*options, data="data"):
        message = treadle.refuses("train", *options, data, "model")
        assert not Path("model").exists()
        return message

    return train


@pytest.mark.parametrize("opening", ["", COMMENTS], ids=["plain", "after comments"])
@pytest.mark.parametrize(
    ("loss", "label"),
    [
        *[(loss, "0.5") for loss in ("hinge", "huber-hinge", "exponential", "multiclass-hinge", "roc-area", "f-beta")],
        ("hinge", "3000000000"),
        ("poisson", "-3"),
        ("roc-area", "7"),
        ("f-beta", "7"),
        ("(f - log(y + 1))^2", "-3"),
    ],
)
def test_a_label_that_the_loss_cannot_take(refusal, opening, loss, label):
    Path("data").write_text(opening + f"{ROWS}{label} 1:1\n" * 2)
    message = refusal("--loss", loss)
    assert re.search(rf"\bdata(:|[:,] line ){len(opening.splitlines()) + 3}\b", message)
    assert label in message


def test_a_refused_label_is_found_far_into_a_file(refusal):
    Path("data").write_text((f"# a comment\n{ROWS}" * 100_000 + "-1 1:1\n") * 2)
    assert re.search(r"\b300001\b", refusal("--threads", 4, "--loss", "poisson"))


@pytest.mark.parametrize(
    ("loss", "text"),
    [("roc-area", "1 1:1\n1 1:2\n"), ("f-beta", "1 1:1\n1 1:2\n"), ("ranking", "2 qid:1 1:1\n1 qid:2 1:2\n")],
)
def test_data_with_nothing_to_order(refusal, loss, text):
    Path("data").write_text(text)
    assert re.search("pair|class|label", refusal("--loss", loss))


@pytest.mark.parametrize("method", ["auto", "bundle", "plain-bundle"])
@pytest.mark.parametrize(
    ("formula", "data"),
    [
        ("1 / (1 + exp(y*f))", signed_tumours()),
        ("min(2, max(0, 1 - y*f))", signed_tumours()),
        ("log(1 + (f - y)^2)", progress()),
        ("-(f - y)^2", progress()),
    ],
)
def test_a_formula_that_is_not_convex(refusal, formula, data, method):
    data.write("data")
    assert "convex" in refusal("--loss", formula, "--solver", method)


@pytest.mark.parametrize("method", ["bundle", "plain-bundle"])
def test_planes_that_contradict_convexity_stop_the_run(refusal, device, method):
    """The loss is convex but for one label among many, which a trial before training is likely to pass over."""
    rows = [f"{1 + row / 1000} 1:0.001\n" for row in range(1000)]
    rows[617] = "1.617 1:1\n"
    Path("data").write_text("".join(rows))
    formula = "if(y == 1.617, 100 * sqrt(1 + abs(f - y)), abs(f - y))"
    assert "convex" in refusal("--device", device, "--loss", formula, "--solver", method)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--loss hinge -s 0", "--loss.*-s|-s.*--loss"),
        ("--lambda 0.1 -c 2", "--lambda.*-c|-c.*--lambda"),
        ("--lambda 0", "lambda"),
        ("--lambda -1", "lambda"),
        *[
            (f"--solver newton {loss}", "Newton|newton")
            for loss in ("-s 3", "-s 4", "--loss quantile", "--loss roc-area")
        ],
        ("--solver simplex", "--solver.*simplex"),
        ("--loss hinj", "hinj"),
        ("--loss hinge:2", "parameter"),
        *[(f"--loss {loss}", loss.split(":")[0]) for loss in ("quantile:0", "quantile:1", "huber:0", "f-beta:-1")],
        ("--loss quantile:most", "most"),
        ("--loss hinge --costs costs", "cost"),
        ("--loss hinge --task regression", "task"),
        ("--loss roc-area -w1 2", "weight|-w"),
        ("--max-iterations -1", "iterations"),
        ("--bundle-memory much", "--bundle-memory"),
        ("--trace model", "trace"),
    ],
)
def test_bad_options_are_refused_before_the_data_are_opened(refusal, options, cause):
    Path("costs").write_text("0 1\n1 0\n")
    message = refusal(*options.split(), data="absent")
    assert re.search(cause, message)
    assert "absent" not in message


def test_a_mistake_in_a_formula_is_pointed_at(treadle):
    message, *picture = treadle("train", "--loss", "(f-z)^2", "absent", status=1).stderr.splitlines()
    assert "unknown name 'z'" in message
    assert picture == ["  (f-z)^2", "     ^"]


def test_memory_too_small_for_two_planes(refusal):
    signed_tumours().write("data")
    assert "--bundle-memory" in refusal("-s", 3, "--solver", "bundle", "--bundle-memory", 10)


def test_newton_refuses_a_formula_with_a_kink(refusal):
    progress().write("data")
    assert re.search("Newton|newton", refusal("--loss", "abs(f - y)", "--solver", "newton"))


@pytest.mark.parametrize(
    "costs",
    ["0 1\n1 0\n", "0 1 1\n1 0 1\n", "0 1 1\n1 0 -1\n1 1 0\n", "0 1 1\n1 2 1\n1 1 0\n"],
    ids=["too few classes", "not square", "negative", "a cost for being right"],
)
def test_a_bad_cost_matrix(refusal, costs):
    wines().write("data")
    Path("costs").write_text(costs)
    assert "cost" in refusal("--loss", "multiclass-hinge", "--costs", "costs")
