"""treadle bench. The figures depend on the machine, so only their presence and their arithmetic are checked."""

import re
import signal
import subprocess

import pytest
from harness import PATIENCE_SECONDS, TREADLE, environment, parse_json

NO_CARD = {"CUDA_VISIBLE_DEVICES": ""}
JOBS = {"products", "training", "heat", "integration"}


def check_device(device, rows):
    assert set(device) == {"id", "name", "start_seconds"} | rows
    assert device["start_seconds"] > 0
    for row in rows:
        assert set(device[row]) == {"rate", "size"} | ({"seconds", "first_seconds"} if row in JOBS else set())
        assert all(figure > 0 for figure in device[row].values())


def test_without_a_card_it_measures_the_processor_and_says_why(treadle):
    result = treadle("bench", "--json", "--threads", 1, env=NO_CARD)
    report = parse_json(result.stdout)
    [cpu] = report["devices"]
    check_device(cpu, JOBS | {"memory"})
    assert (cpu["id"], report["threads"], report["gpu_pays_from"]) == ("cpu", 1, {})
    assert re.search("GPU|CUDA", report["gpu_problem"])
    assert f"note: {report['gpu_problem']}" in result.stderr


def test_the_table_for_the_processor_alone_never_loads_the_driver(treadle):
    result = treadle("bench", "--device", "cpu", "--threads", 1, env={"LD_DEBUG": "files"})
    rows = re.findall(r"^([a-z ]+?) +[\d.]+ (?:ms|[kMGT]?(?:B| entries| updates| points)/s)$", result.stdout, re.M)
    assert rows == ["start and exit", "memory", "sparse products", "training", "heat", "integration"]
    assert "libc.so" in result.stderr
    assert "libcuda" not in result.stderr
    assert "note:" not in result.stderr


def test_a_demand_for_a_card_fails_without_one(treadle):
    assert re.search("GPU|CUDA", treadle.refuses("bench", "--device", "gpu", env=NO_CARD))


def test_an_interrupt_stops_it():
    def heed_interrupts():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    words = [TREADLE, "bench", "--device", "cpu"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, env=environment(), preexec_fn=heed_interrupts) as running:
        assert running.stdout.readline().startswith(b"cpu")
        running.send_signal(signal.SIGINT)
        assert running.wait(PATIENCE_SECONDS) == -signal.SIGINT


@pytest.mark.gpu
def test_the_sizes_that_pay_follow_from_the_figures(treadle):
    report = treadle.json("bench")
    cpu, card = report["devices"]
    check_device(card, JOBS | {"memory", "upload", "download"})
    assert (card["id"], report["gpu_problem"], set(report["gpu_pays_from"])) == ("gpu:0", None, JOBS)
    for job, size in report["gpu_pays_from"].items():
        on_cpu, on_card = (device[job]["seconds"] / device[job]["size"] for device in (cpu, card))
        if size is None:
            assert on_cpu <= on_card
        else:
            fixed = card["start_seconds"] + card[job]["first_seconds"]
            assert size * on_cpu == pytest.approx(fixed + size * on_card, rel=1e-3)


@pytest.mark.gpu
def test_a_job_that_the_card_cannot_hold_gets_a_note_and_no_figure(treadle):
    result = treadle("bench", "--json", "--device", "gpu:0", env={"TREADLE_GPU_MEMORY_LIMIT": "6000000"})
    assert "memory" not in parse_json(result.stdout)["devices"][1]
    assert "note: cannot measure memory on gpu:0: gpu:0 has too little free memory" in result.stderr
