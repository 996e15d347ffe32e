"""The rules of the source tree and of the built files."""

import re
import shutil

import pytest
from harness import BUILD, ROOT, TREADLE, Program

# A folder of src/ includes only from itself, from the rows after its own, and from the public headers.
LAYERS = [{"train", "heat", "integrate"}, {"linalg"}, {"backend"}, {"io"}, {"formula"}, {"data"}, {"base"}]
SOURCE_FOLDERS = sorted(path.name for path in (ROOT / "src").iterdir() if path.is_dir())


def sources(folder):
    found = [path for path in (ROOT / folder).rglob("*") if path.suffix in (".c", ".h", ".inc", ".cc", ".cu", ".cuh")]
    assert found
    return found


def included_folders(folder):
    """The first part of each include that is not simply a file beside its includer."""
    names = (name for path in sources(folder) for name in re.findall(r'#\s*include "(.*)"', path.read_text()))
    return {name.split("/")[0] for name in names if "/" in name}


def tool(name):
    return Program(shutil.which(name) or pytest.skip(f"{name} is not installed"))


@pytest.mark.parametrize("folder", SOURCE_FOLDERS)
def test_a_folder_includes_only_from_below(folder):
    [row] = [row for row, layer in enumerate(LAYERS) if folder in layer]
    assert included_folders(f"src/{folder}") <= {folder, "treadle"}.union(*LAYERS[row + 1 :])


@pytest.mark.parametrize("folder", ["include", "cli", "examples"])
def test_users_of_the_library_include_only_its_public_headers(folder):
    assert included_folders(folder) <= {"treadle"}


def test_treadle_mpi_includes_only_the_public_headers_and_the_commands():
    assert included_folders("mpi") <= {"treadle", "cli"}


@pytest.mark.parametrize("folder", ["include", "src", "cli"])
def test_nothing_else_knows_of_mpi(folder):
    assert [path.name for path in sources(folder) if re.search(r"<mpi\.h>|\bMPI_", path.read_text())] == []


@pytest.mark.parametrize("folder", ["cli", "mpi", "src/train", "src/linalg"])
def test_nothing_above_the_back_ends_is_compiled_differently_for_cuda(folder):
    assert [path.name for path in sources(folder) if re.search(r"#\s*(el)?if.*CUDA", path.read_text())] == []


def test_the_library_exports_its_api_and_nothing_else():
    headers = "".join(path.read_text() for path in sources("include"))
    declared = set(re.findall(r"^TREADLE_API [^(]*\b(treadle_\w+)\(", headers, re.MULTILINE))
    symbols = tool("nm")("--dynamic", "--defined-only", BUILD / "libtreadle.so").stdout
    assert "treadle_train" in declared
    assert {line.split()[-1] for line in symbols.splitlines()} == declared


def test_the_library_calls_nothing_that_heeds_the_locale():
    """src/base/text.h has what to call instead."""
    heeds = r"strn?casecmp|strcasestr|strcoll|strto(d|f|ld)|atof|strerror(_r)?|__ctype_\w+|\w*v\w*printf\w*"
    lines = tool("nm")("--undefined-only", "--print-file-name", BUILD / "libtreadle.a").stdout.splitlines()
    assert {line.split(":")[-2] for line in lines if re.search(rf" U ({heeds})$", line)} == {"text.c.o"}
    real_number = r'printf\([^;]*"[^"]*%[-+#0-9.*]*L?[aefg]'
    assert [path.name for path in sources("src") if re.search(real_number, path.read_text())] == []


def test_the_command_loads_no_large_library_at_start_up():
    needed = re.findall(r"NEEDED.*\[(.*)\]", tool("readelf")("--dynamic", TREADLE).stdout)
    assert "libc.so.6" in needed
    assert [name for name in needed if name.startswith(("libcu", "libnv", "libstdc++", "libmpi"))] == []
