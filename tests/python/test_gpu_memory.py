"""--gpu-memory: every method reaches its optimum on data that are streamed to the card."""

from pathlib import Path

import pytest
from harness import parse_json
from launching import on_ranks
from samples import sample

CAP = ("--device", "gpu", "--gpu-memory", "2M")  # the matrix takes about 8 MB
BUNDLE_CAP = ("--device", "gpu", "--gpu-memory", "10M")  # which must also hold a bundle's tables


def write_data(labels=(1, -1)):
    sample(labels=labels, rows=3000, columns=600, density=0.2).write("data")


def assert_same_optimum(streamed, whole):
    assert (streamed["converged"], streamed["device"], whole["streamed_entries"]) == (True, "gpu:0", 0)
    assert streamed["streamed_entries"] > 0
    for first, second in ((streamed, whole), (whole, streamed)):
        assert first["lower_bound"] <= second["objective"] + 1e-12 * abs(second["objective"])


@pytest.mark.gpu
@pytest.mark.parametrize(
    ("options", "labels", "cap"),
    [
        ("-s 0 --gap 1e-10", (1, -1), CAP),
        ("-s 2 -B 3 --precision double", (1, -1), CAP),
        ("-s 3 -c 0.1 --scale", (1, -1), CAP),
        ("-s 6 -B 1 -R", (1, -1), CAP),
        ("-s 0", (1, 2, 3, 4, 5), CAP),
        ("--loss softmax", (1, 2, 3), CAP),
        ("-s 3 -c 0.01 --solver bundle", (1, -1), BUNDLE_CAP),
        ("--loss roc-area -c 0.01", (1, -1), BUNDLE_CAP),
    ],
)
def test_a_streamed_fit_reaches_the_optimum(treadle, options, labels, cap):
    write_data(labels)
    streamed = treadle("train", "--json", *cap, *options.split(), "data", "model")
    assert "streamed from the host" in streamed.stderr
    assert_same_optimum(parse_json(streamed.stdout), treadle.json("train", "--device", "cpu", *options.split(), "data"))


@pytest.mark.gpu
def test_a_streamed_fit_repeats_its_bits(treadle):
    write_data()
    for model in ("first", "second"):
        treadle("train", *CAP, "-s", 0, "data", model)
    assert Path("first").read_text() == Path("second").read_text()


@pytest.mark.gpu
def test_a_streamed_search_finds_the_same_cost(treadle):
    write_data()
    words = ("train", "-s", 0, "-C", "--metric", "log-loss", "--gap", 1e-8, "data")
    streamed, whole = treadle.json(*words, *CAP), treadle.json(*words, "--device", "cpu")
    assert streamed["cost"] == whole["cost"]
    assert streamed["score"] == pytest.approx(whole["score"], rel=1e-4)


@pytest.mark.gpu
def test_ranks_that_share_a_card_each_stream_within_their_cap(treadle):
    write_data((1, 2, 3, 4, 5))
    streamed = on_ranks(2).json("train", *CAP, "-s", 0, "data", "model")
    assert_same_optimum(streamed, treadle.json("train", "--device", "cpu", "-s", 0, "data"))


@pytest.mark.gpu
def test_the_environment_gives_the_default_cap(treadle):
    write_data()
    words = ("train", "--device", "gpu", "-s", 0, "data")
    assert treadle.json(*words, env={"TREADLE_GPU_MEMORY_LIMIT": "2M"})["streamed_entries"] > 0
    assert treadle.json(*words, "--gpu-memory", "1G", env={"TREADLE_GPU_MEMORY_LIMIT": "2M"})["streamed_entries"] == 0


@pytest.mark.gpu
def test_a_cap_too_small_for_the_vectors_is_refused(treadle):
    write_data()
    result = treadle("train", "--device", "gpu", "--gpu-memory", "100K", "data", "model", status=1)
    assert "its cap (--gpu-memory) of 102400 bytes" in result.stderr
    assert not Path("model").exists()


def test_the_cap_means_nothing_to_the_cpu(treadle):
    sample().write("data")
    assert treadle.json("train", "--gpu-memory", "1", "data")["streamed_entries"] == 0


@pytest.mark.parametrize("size", ["0", "-1G", "nan", "2X", "", "1e30"])
def test_a_bad_size_is_refused(treadle, size):
    assert "--gpu-memory needs a size" in treadle.refuses("train", "--gpu-memory", size, "data")
