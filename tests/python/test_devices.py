"""The list of devices, and the choice among them."""

import os
import re

import pytest
from harness import parse_json
from samples import sample

NO_CARD = {"CUDA_VISIBLE_DEVICES": ""}


def processor(treadle, *options, **settings):
    return treadle.json("devices", *options, **settings)["devices"][0]


def test_without_a_card_it_lists_the_processor_and_says_why(treadle):
    result = treadle("devices", "--json", env=NO_CARD)
    [only] = parse_json(result.stdout)["devices"]
    assert (only["id"], only["usable"], only["compute_capability"]) == ("cpu", True, None)
    assert only["memory"] > 0
    assert re.search("note: .*(GPU|CUDA)", result.stderr)
    assert only["name"] in treadle("devices", env=NO_CARD).stdout


@pytest.mark.gpu
def test_a_card_is_described(treadle):
    card = treadle.json("devices", "--device", "gpu")["devices"][1]
    assert re.fullmatch(r"\d+\.\d", card["compute_capability"])
    assert min(card["multiprocessors"], card["memory"], *card["limits"].values()) > 0
    assert card["limits"]["warp_size"] == 32
    assert card["name"] in treadle("devices").stdout


def test_threads_come_from_the_option_then_the_variables_then_the_affinity(treadle):
    def threads(*options, **settings):
        return processor(treadle, *options, **settings)["multiprocessors"]

    def use_one_core():
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])

    assert threads("--threads", 5, env={"TREADLE_THREADS": "3"}) == 5
    assert threads(env={"TREADLE_THREADS": "3", "OMP_NUM_THREADS": "1"}) == 3
    assert threads(env={"OMP_NUM_THREADS": "1"}) == 1
    assert threads(preexec_fn=use_one_core) == 1


def test_the_vector_level_can_be_capped(treadle):
    assert processor(treadle, env={"TREADLE_VECTOR_LEVEL": "plain"})["vector_level"] == "plain"
    assert processor(treadle, env={"TREADLE_VECTOR_LEVEL": "avx2"})["vector_level"] in ("plain", "avx2")


def test_the_variable_chooses_the_device(treadle, device):
    sample().write("data")
    assert treadle.json("train", "data", env={"TREADLE_DEVICE": device})["device"].startswith(device)


def test_a_small_job_never_loads_the_driver(treadle):
    sample().write("data")
    for arguments in (("train", "data"), ("predict", "data", "data.model", "output")):
        result = treadle(*arguments, "--json", env={"LD_DEBUG": "files"})
        assert parse_json(result.stdout)["device"] == "cpu"
        assert "libc.so" in result.stderr
        assert "libcuda" not in result.stderr


@pytest.mark.parametrize("arguments", ["devices", "train data"])
def test_a_demand_for_a_card_fails_without_one(treadle, arguments):
    sample().write("data")
    assert re.search("GPU|CUDA", treadle.refuses(*arguments.split(), "--device", "gpu", env=NO_CARD))
