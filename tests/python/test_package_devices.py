"""treadle.devices, against the command."""

import logging
from dataclasses import asdict

import pytest
from treadle import DeviceError, devices, heat, integrate


def test_it_lists_what_the_command_does(treadle, device, monkeypatch):
    monkeypatch.delenv("TREADLE_THREADS", raising=False)
    found = [asdict(each) for each in devices()]
    for each in found:
        each["compute_capability"] = each["compute_capability"] and "{}.{}".format(*each["compute_capability"])
    assert found == treadle.json("devices")["devices"]
    assert any(each["id"].startswith(device) and each["usable"] for each in found)


def test_the_log_says_why_there_is_no_gpu(caplog):
    with caplog.at_level(logging.INFO, "treadle"):
        has_gpu = len(devices()) > 1
    assert has_gpu or "GPU" in caplog.text


def test_an_absent_gpu_is_an_exception():
    with pytest.raises(DeviceError):
        integrate("x", 0, 1, device="gpu:63")
    with pytest.raises(DeviceError):
        heat(size=1, steps=1, device="gpu:63")
