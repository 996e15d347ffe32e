"""Compressed and archived input, and line ends, for every reader."""

import bz2
import gzip
import io
import lzma
import os
import shutil
import struct
import subprocess
import tarfile
import threading
import zipfile
from pathlib import Path

import numpy as np
import pytest
from harness import capped


def zstd(data, *options):
    program = shutil.which("zstd") or pytest.skip("zstd is not installed")
    return subprocess.run([program, "-c", *options], input=data, stdout=subprocess.PIPE, check=True).stdout


def zipped(data, method=zipfile.ZIP_DEFLATED, names=("folder/data", "__MACOSX/folder/._data")):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", method) as archive:
        for name in names:
            archive.writestr(name, data)
    return stream.getvalue()


def tarred(data, names=("folder/._data", "folder/data")):
    with tarfile.open(fileobj=(stream := io.BytesIO()), mode="w") as archive:
        for name in names:
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return stream.getvalue()


CODECS = {
    "gzip": lambda data: gzip.compress(data, 1),
    "bzip2": bz2.compress,
    "xz": lambda data: lzma.compress(data, preset=0),
    "zstd": zstd,
}
CHECKED = CODECS | {"zip": zipped}
ROWS = b"".join(b"%d 1:%d %d:0.5\n" % (row % 2, row * 7919 % 101, 2 + row % 9) for row in range(8000))
SKIPPABLE = struct.pack("<II", 0x184D2A53, 3) + b"abc"


def model_of(treadle, data, piped=False):
    Path("data").write_bytes(data)
    source, options = ("-", {"input": data, "text": False, "errors": None}) if piped else ("data", {})
    treadle("train", "-s", 0, "--gap", 0.5, "--threads", 2, source, "model", **options)
    return Path("model").read_text()


def refusal_of(treadle, data):
    Path("data").write_bytes(data)
    message = treadle.refuses("train", "data", "model")
    assert not Path("model").exists()
    return message


@pytest.mark.parametrize("name", CODECS)
def test_members_end_to_end_give_the_model_of_the_text(treadle, name):
    pack = CODECS[name]
    data = pack(ROWS[:1001]) + pack(b"") + pack(ROWS[1001:]) + pack(ROWS) * 10
    assert model_of(treadle, data) == model_of(treadle, data, piped=True) == model_of(treadle, ROWS * 11)


@pytest.mark.parametrize(
    "pack",
    [
        lambda data: SKIPPABLE + zstd(data[:50]) + SKIPPABLE + zstd(data[50:], "--long=30") + SKIPPABLE,
        lambda data: CODECS["xz"](data[:50]) + bytes(8) + CODECS["xz"](data[50:]) + bytes(4),
        lambda data: gzip.compress(gzip.compress(data)) + bytes(100),
        lambda data: gzip.compress(tarred(data)),
        lambda data: zipped(data, zipfile.ZIP_STORED),
        lambda data: zipped(data, zipfile.ZIP_BZIP2),
        zipped,
        tarred,
    ],
)
def test_other_wrappings(treadle, pack):
    assert model_of(treadle, pack(ROWS), piped=True) == model_of(treadle, ROWS)


@pytest.mark.parametrize("name", CHECKED)
def test_damage_is_named_and_gives_no_model(treadle, name):
    data = CHECKED[name](ROWS * 3)
    for length in (6, 20, len(data) // 2, len(data) - 4, len(data) - 1):
        assert f"data: the {name} archive is cut short" in refusal_of(treadle, data[:length])
    for place in (len(data) // 9, len(data) // 5, len(data) // 3):
        flipped = data[:place] + bytes([data[place] ^ 0x10]) + data[place + 1 :]
        assert f"data: the {name} archive is " in refusal_of(treadle, flipped)
    assert "damaged" in refusal_of(treadle, data + b"1 1:1\n")


def test_bad_text_is_blamed_only_in_a_sound_archive(treadle):
    data = CODECS["gzip"](b"1 1:1\n1 1:x\n" + ROWS * 40)
    assert "data: line 2: " in refusal_of(treadle, data)
    assert "data: the gzip archive is damaged" in refusal_of(treadle, data[:-8] + bytes(8))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (zipped(ROWS, names=("a", "b")), "zip archive of several files"),
        (zipped(ROWS, names=("[Content_Types].xml", "xl/workbook.xml")), "spreadsheet"),
        (zipped(ROWS, names=()), "holds no file"),
        (zipped(ROWS, zipfile.ZIP_LZMA), "method 14"),
        (tarred(ROWS, names=("a", "b")), "tar archive holds several files"),
        (tarred(ROWS, names=("a",))[:70_000], "tar archive is cut short"),
        (gzip.compress(b""), "empty"),
        (gzip.compress(ROWS.decode().encode("utf-16"), 1), "UTF-16"),
        (b"\x04\x22\x4d\x18abc", "LZ4"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_read_is_named(treadle, data, cause):
    assert cause in refusal_of(treadle, data)


def test_a_window_is_limited(treadle):
    assert "needs a window of over" in refusal_of(treadle, b"\x28\xb5\x2f\xfd\x00\xb0" + bytes(20))
    Path("data").write_bytes(zstd(ROWS, "--long=30"))
    assert "needs a window of over" in treadle.refuses("train", "--threads", 1, "data", **capped(500))


def test_a_missing_library_is_named(treadle):
    Path("libbz2.so.1").write_text("not a library")
    Path("data").write_bytes(bz2.compress(ROWS))
    assert "needs libbz2.so.1" in treadle.refuses("train", "data", env={"LD_LIBRARY_PATH": str(Path.cwd())})


def test_a_named_pipe_is_read_when_its_writer_comes(treadle):
    os.mkfifo("pipe")
    threading.Timer(0.25, Path("pipe").write_bytes, [gzip.compress(ROWS)]).start()
    treadle("train", "-s", 0, "--gap", 0.5, "--threads", 2, "pipe", "piped")
    assert Path("piped").read_text() == model_of(treadle, ROWS)


@pytest.mark.parametrize("piped", [False, True])
@pytest.mark.parametrize("ends", [[b"\r"], [b"\r\r\n"], [b"\n", b"\r", b"\r\n", b"\r\r\n", b"\r"]])
def test_line_ends_and_control_z(treadle, ends, piped):
    lines = (ROWS * 11).splitlines()
    data = b"".join(line + ends[number % len(ends)] for number, line in enumerate(lines))
    assert model_of(treadle, data + b"\x1a", piped) == model_of(treadle, ROWS * 11)
    Path("model").unlink()
    assert f"line {len(lines) + 1}: " in refusal_of(treadle, data + b"1 1:x")


def test_pasted_windows_lines_stay_whole(treadle):
    assert model_of(treadle, b"1\r\t1:2\r\n-1\r\t1:-3\r\n") == model_of(treadle, b"1 1:2\n-1 1:-3\n")


@pytest.mark.parametrize("name", CHECKED)
def test_every_reader_unpacks(treadle, name):
    texts = {
        "data": "1 1:1\n-1 1:-2\n",
        "weights": "1\n2\n",
        "matrix": "%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 3\n",
        "samples": "x,y\n0,1\n1,3\n",
        "case": "size = 1\ncells = 4\nxmin = fixed:1\nprobe = 0.5\n",
    }
    for file, text in texts.items():
        Path(file).write_text(text)
    np.save("field.npy", np.arange(4.0))
    treadle("train", "data", "model")
    treadle("heat", "case", "--steps", 2, "--dt", 0.01, "--checkpoint", "saved")

    def results():
        return (
            treadle("train", "--weights", "weights", "data", "-").stdout,
            treadle("predict", "data", "model", "-").stdout,
            treadle("matvec", "matrix", "weights").stdout,
            treadle.json("integrate", "--samples", "samples")["value"],
            treadle.json("heat", "case", "--steps", 2, "--dt", 0.01, "--initial", "field.npy")["probes"],
            treadle.json("heat", "case", "--steps", 4, "--dt", 0.01, "--restart", "saved")["probes"],
        )

    expected = results()
    for file in map(Path, (*texts, "field.npy", "model", "saved")):
        file.write_bytes(CHECKED[name](file.read_bytes()))
    assert results() == expected
