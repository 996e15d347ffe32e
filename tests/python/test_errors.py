"""Each refusal is one line that names the cause, exits with 1, and leaves the files as they were."""

import re
import resource
from pathlib import Path

import pytest
from samples import random_model, sample

pytestmark = pytest.mark.usefixtures("_files_stay_as_they_were")
GOOD_LINES = "1 1:0.5 2:1\n-1 2:3\n"
MALFORMED = [
    ("1 1:2 3", "INDEX:VALUE"),
    ("1 1:", "value"),
    ("1 1:abc", "not a number"),
    ("spam 1:2", "label"),
    ("1 1:nan", "NaN"),
    ("1 1:-inf", "infinit"),
    ("1 1:1e999", "too large|infinit|range"),
    ("nan 1:1", "label"),
    ("1 -4:1", "index"),
    ("1 2147483648:1", "too large"),
    ("1 99999999999999999999999:1", "too large"),
    ("1 2:1 2:3", "twice"),
]


@pytest.fixture
def _files_stay_as_they_were():
    """The tests may add only a file called "bad"."""

    def contents():
        return {path.name: path.read_bytes() for path in Path().iterdir() if path.name != "bad"}

    sample().write("data")
    Path("model").write_text(random_model(2).text())
    Path("output").write_text("earlier predictions\n")
    before = contents()
    yield
    assert contents() == before


@pytest.fixture(params=["train", "predict"])
def refusal_of_data(treadle, request):
    after = {"train": ["model"], "predict": ["model", "output"]}[request.param]
    return lambda *arguments, **options: treadle.refuses(request.param, *arguments, *after, **options)


def names_line(message, line):
    return re.search(rf"\bbad(:|[:,] line ){line}\b", message)


@pytest.mark.parametrize(("line", "cause"), MALFORMED)
def test_malformed_line(refusal_of_data, line, cause):
    Path("bad").write_text(f"{GOOD_LINES}{line}\n{GOOD_LINES}")
    message = refusal_of_data("bad")
    assert names_line(message, 3)
    assert re.search(cause, message)


def test_the_first_bad_line_of_a_long_file_is_named(refusal_of_data):
    Path("bad").write_text((GOOD_LINES * 200_000 + "1 1:nan\n") * 3)
    assert names_line(refusal_of_data("--threads", 4, "bad"), 400_001)


def test_empty_file(refusal_of_data):
    Path("bad").touch()
    assert re.search("bad.*(empty|no rows|no data)", refusal_of_data("bad"))


def test_missing_file(refusal_of_data):
    assert re.search("absent.*No such file", refusal_of_data("--json", "absent"))


def test_folder_as_data(refusal_of_data):
    assert "folder" in refusal_of_data(".")


def test_a_card_demanded_where_there_is_none(refusal_of_data):
    assert re.search("GPU|CUDA", refusal_of_data("--device", "gpu", "data", env={"CUDA_VISIBLE_DEVICES": ""}))


@pytest.mark.gpu
def test_a_card_number_too_high(refusal_of_data):
    assert "99" in refusal_of_data("--device", "gpu:99", "data")


@pytest.mark.gpu
def test_a_card_short_of_memory(refusal_of_data):
    assert "memory" in refusal_of_data("--device", "gpu", "data", env={"TREADLE_GPU_MEMORY_LIMIT": "100"})


def test_a_write_that_fails_part_way(refusal_of_data):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))

    assert "File too large" in refusal_of_data("data", preexec_fn=limit_file_size)


def test_class_labels_must_be_whole(treadle):
    Path("bad").write_text(f"{GOOD_LINES}0.5 1:1\n")
    assert "0.5" in treadle.refuses("train", "bad", "model")


@pytest.mark.parametrize(
    ("pattern", "replacement", "line"),
    [
        ("L2R_L2LOSS_SVC", "L2R_UNKNOWN", 1),
        ("nr_class 2", "nr_class -2", 2),
        ("label 1 -1", "label 1", 3),
        ("nr_feature 20", "nr_feature many", 4),
        ("bias", "colour", 5),
        (r"\nw\n\S+", "\nw\nnan", 7),
        (r"\nw\n\S+", "\nw\n1.5x", 7),
        (r"\S+ \n$", "", "2[67]"),
    ],
)
def test_damaged_model(treadle, pattern, replacement, line):
    Path("bad").write_text(re.sub(pattern, replacement, Path("model").read_text()))
    assert names_line(treadle.refuses("predict", "data", "bad", "output"), line)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("predict data absent output", "absent.*No such file"),
        ("predict data data output", "data"),
        ("predict -b 1 data model output", "probabilit"),
        ("predict - - output", "standard input"),
        ("predict data model data", "overwrite"),
        ("predict data model ./model", "overwrite"),
        ("predict data model /dev/full", "No space"),
        ("predict --json data model -", "--json"),
        ("train data ./data", "overwrite"),
        ("train data /dev/full", "No space"),
        ("train --json data -", "--json"),
        ("train --json data /dev/stdout", "--json"),
        ("train -", "MODEL"),
        ("train absent nowhere/model", "nowhere/model.*No such file"),
        ("train absent .", "folder"),
    ],
)
def test_files_that_cannot_serve(treadle, arguments, cause):
    assert re.search(cause, treadle.refuses(*arguments.split()))


def test_an_input_under_another_name_is_not_overwritten(treadle):
    Path("bad").symlink_to("data")
    assert "overwrite" in treadle.refuses("train", "data", "bad")
    with Path("data").open() as data:
        assert "overwrite" in treadle.refuses("train", "-", "data", stdin=data)
