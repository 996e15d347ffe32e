"""The NVRTC that was installed with Treadle is found first. An empty library stands in, so the refusal names it."""

import re
import sys

import pytest
from harness import BUILD, ROOT, TREADLE, Program
from installing import USER, has_cuda, tool

PACKAGES = "lib/python3.12/site-packages"


def placed(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def build_probe(path, *options):
    includes = f"-I{ROOT}/src", f"-I{ROOT}/include"
    libraries = BUILD / "libtreadle.a", "-lstdc++", "-lm", "-ldl", "-pthread"
    tool("cc")(USER / "nvrtc_probe.c", *includes, *options, "-o", placed(path), *libraries)
    return path


def build_stand_in(folder):
    compiler = next(BUILD.glob("CMakeFiles/*/CMakeCUDACompiler.cmake"))
    major = re.search(r'CMAKE_CUDA_COMPILER_VERSION "(\d+)', compiler.read_text())[1]
    path = placed(folder / f"libnvrtc.so.{major}")
    tool("cc")("-shared", "-x", "c", "/dev/null", "-o", path)
    return path


@pytest.fixture
def environment(tmp_path):
    if not has_cuda():
        pytest.skip(f"{TREADLE} was built without CUDA")
    return tmp_path / "an [odd] name"


@pytest.mark.parametrize(
    "folder",
    [f"{PACKAGES}/nvidia/cu13/lib", f"{PACKAGES}/nvidia/cuda_nvrtc/lib", "lib"],
    ids=["pip", "pip before CUDA 13", "conda"],
)
def test_a_program_finds_the_copy_in_its_environment(environment, folder):
    stand_in = build_stand_in(environment / folder)
    assert f"{stand_in}: undefined symbol" in Program(build_probe(environment / "bin/probe"))().stdout


def test_the_package_finds_the_copy_beside_it(environment):
    stand_in = build_stand_in(environment / PACKAGES / "nvidia/cu13/lib")
    library = build_probe(environment / PACKAGES / "treadle/libtreadle.so", "-shared", "-fPIC")
    printed = Program(sys.executable)("-c", "import ctypes, sys; ctypes.CDLL(sys.argv[1]).main()", library).stdout
    assert f"{stand_in}: undefined symbol" in printed
