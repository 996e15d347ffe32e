"""LIBSVM files that count from 0, or list their indices in any order."""

import random
from pathlib import Path

import pytest

ROWS = [(1, {1: 0.5, 3: -1}), (-1, {2: 2}), (1, {1: 1.5, 2: 0.25}), (-1, {3: 0.75})]
WITHOUT_FIRST = [(1, {3: -2}), (-1, {2: 1, 3: 0.5})]


def write(name, rows, base=1):
    lines = (f"{label} " + " ".join(f"{i - 1 + base}:{value}" for i, value in row.items()) for label, row in rows)
    Path(name).write_text("\n".join(lines) + "\n")
    return name


def weights(treadle, *arguments):
    return treadle("train", "-q", "-B", 1, *arguments, "-").stdout.split("\nw\n")[1]


def scores(treadle, data, model, *options):
    return treadle("predict", "-q", "--decision-values", *options, data, model, "-")


def test_a_zero_on_the_last_line_of_a_long_file_moves_every_row(treadle):
    rows = WITHOUT_FIRST * 100_000 + ROWS
    assert weights(treadle, write("zero", rows, 0)) == weights(treadle, write("one", rows))


@pytest.mark.parametrize("values", [[1], [1, -2.5, 0.125]])
def test_shuffled_indices_give_the_model_of_sorted_ones(treadle, values):
    draw = random.Random(1)
    rows = [(n % 2, {i: draw.choice(values) for i in draw.sample(range(1, 100), n)}) for n in range(100)]
    in_order = [(label, dict(sorted(row.items()))) for label, row in rows]
    assert weights(treadle, write("shuffled", rows, 0)) == weights(treadle, write("sorted", in_order))


def test_the_base_carries_over_to_files_without_a_zero(treadle, device):
    found = []
    for base in (0, 1):
        data, test = write("data", ROWS, base), write("test", WITHOUT_FIRST, base)
        loss = treadle.json("train", "-s", 0, "--validate", test, "--metric", "log-loss", "--refit", data, "model")
        predicted = scores(treadle, test, "model", "--device", device).stdout
        found.append((loss["score"], predicted, weights(treadle, "-s", 0, "--start", "model", data)))
    assert found[0] == found[1]


def test_a_start_keeps_the_meaning_of_an_index(treadle):
    treadle("train", "--gap", 1e-12, write("one", ROWS), "start")
    Path("zero").write_text(Path("one").read_text().replace("1 ", "1 0:0 ", 1))
    assert treadle.json("train", "--start", "start", "zero", "model")["iterations"] == 0


def test_a_zero_that_training_never_saw_is_ignored_with_a_warning(treadle, device):
    treadle("train", write("data", ROWS), "model")
    write("test", [ROWS[0], *((label, {0: 9} | row) for label, row in ROWS[1:])])
    result = scores(treadle, "test", "model", "--device", device)
    assert result.stdout == scores(treadle, "data", "model").stdout
    assert result.stderr.count("test: line 2: index 0 is ignored") == 1
    held_out = treadle("train", "--validate", "test", "data")
    assert held_out.stdout == treadle("train", "--validate", "data", "data").stdout
    assert "test: line 2: index 0 is ignored" in held_out.stderr


def test_a_file_that_seems_to_count_from_one_is_warned_of(treadle):
    treadle("train", write("zero", ROWS, 0), "model")
    assert "take 1 off every index" in scores(treadle, write("one", ROWS), "model").stderr
    assert "take 1 off every index" in treadle("train", "--validate", "one", "zero").stderr
    assert not scores(treadle, write("test", WITHOUT_FIRST, 0), "model").stderr


def test_liblinear_refuses_the_model_unless_its_format_is_forced(treadle, liblinear_predict):
    treadle("train", write("zero", ROWS, 0), "model")
    liblinear_predict(write("one", ROWS), "model", "output", status=1)
    assert "add 1 to every index" in treadle("train", "--format", "liblinear", "zero", "model").stderr
    assert Path("model").read_text() == treadle("train", "one", "-").stdout


def test_counting_from_zero_ends_one_sooner(treadle):
    Path("data").write_text("1 0:1\n\n-1 2147483646:1\n")
    assert "line 3: index too large" in treadle.refuses("train", "data")


@pytest.mark.parametrize("option", ["--label=1", "--ignore=2", "--categorical=2", "--missing=zero"])
def test_options_for_tables_are_refused(treadle, option):
    assert f"{option.split('=')[0]} is for the columns of a table" in treadle.refuses("train", option, write("x", ROWS))
