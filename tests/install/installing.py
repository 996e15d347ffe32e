"""What the tests of each way to install share."""

import re
import shutil
from pathlib import Path

import pytest
from harness import BUILD, ROOT, Program

USER = Path(__file__).parent / "user"
VERSION = re.search(r'TREADLE_VERSION "(.*)"', (ROOT / "include/treadle/status.h").read_text())[1]


def tool(name):
    return Program(shutil.which(name) or pytest.skip(f"{name} is not installed"))


def setting(name):
    """Its value in the build under test, or None."""
    found = re.search(rf"^{name}:\w+=(.*)$", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE)
    return found and found[1]


def has_cuda():
    return "backend/cuda/nvrtc.c" in (BUILD / "compile_commands.json").read_text()


def copy_sources(folder):
    """All that git would hold if the working tree were committed."""
    names = tool("git")("-C", ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard").stdout.split("\0")
    for name in names:
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / name, folder / name)
    return folder


def needed_libraries(binary):
    return re.findall(r"NEEDED.*\[(.*)\]", tool("readelf")("--dynamic", binary).stdout)


def check_command_trains(command):
    Path("rows").write_text("1 1:2 2:1\n1 1:1\n-1 2:2\n-1 1:-1 2:1\n")
    treadle = Program(command)
    assert treadle.json("train", "-s", 0, "--gap", 1e-8, "rows", "model")["gap"] <= 1e-8
    treadle("predict", "rows", "model", "labels")
    assert Path("labels").read_text().split() == ["1", "1", "-1", "-1"]
