"""A wheel, made by way of the source package, and a git URL each give the package and the command."""

import re
import sys
import zipfile
from pathlib import Path

from harness import Program, parse_json
from installing import USER, VERSION, check_command_trains, copy_sources, has_cuda, needed_libraries, setting, tool

ON_A_TERMINAL = (sys.executable, "-c", "import os, pty, sys; exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))")


def clean_environment(folder):
    """Returns the words that install into it. Compiling all of SciPy's Python would take longer than the rest."""
    Program(sys.executable)("-m", "venv", folder)
    return folder / "bin/pip", "install", "--no-compile"


def check_installed(environment):
    report = parse_json(Program(environment / "bin/python")(USER / "train.py").stdout)
    assert Path(report["package"]).is_relative_to(environment)
    assert report["versions"] == [VERSION, VERSION]
    assert report["accuracy"] > 0.95
    assert report["gap"] <= 1e-6
    check_command_trains(environment / "bin/treadle")
    assert not [name for name in needed_libraries(environment / "bin/treadle") if re.match("lib(gomp|stdc|tre)", name)]
    assert (environment / "share/man/man1/treadle.1").is_file()
    assert (environment / "share/bash-completion/completions/treadle").is_file()


def why_no_gpu(environment):
    return Program(environment / "bin/treadle")("devices").stderr


def test_a_wheel_built_from_the_source_package(tmp_path):
    choices = {"TREADLE_CUDA": setting("TREADLE_CUDA"), "TREADLE_CARDS": setting("TREADLE_CARDS")}
    sources = copy_sources(tmp_path / "sources")
    Program(sys.executable)("-m", "build", "--no-isolation", "--outdir", "dist", sources, env=choices)
    [wheel] = Path("dist").glob(f"treadle-{VERSION}-py3-none-*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert "treadle/py.typed" in archive.namelist()
        metadata = archive.read(f"treadle-{VERSION}.dist-info/METADATA").decode()
    assert re.search(r'^Requires-Dist: nvidia-cuda-nvrtc.*; extra == "cuda"$', metadata, re.MULTILINE)

    environment = tmp_path / "environment"
    Program(*clean_environment(environment))(wheel)
    check_installed(environment)
    assert ("built without CUDA" not in why_no_gpu(environment)) == has_cuda()


def test_a_git_url_without_nvcc(tmp_path, monkeypatch):
    repository = copy_sources(tmp_path / "repository")
    for words in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--no-verify", "--message", "Everything"]):
        tool("git")("-C", repository, "-c", "user.name=Test", "-c", "user.email=test@example.org", *words)
    for name in ("CUDACXX", "TREADLE_CUDA"):
        monkeypatch.delenv(name, raising=False)

    environment = tmp_path / "environment"
    install = Program(*ON_A_TERMINAL, *clean_environment(environment))
    seen = install(f"git+{repository.as_uri()}", env={"SKBUILD_CMAKE_DEFINE": "TREADLE_NVCC=OFF"}).stdout
    assert "nvcc was not found, so the GPU is left out" in seen
    check_installed(environment)
    assert "built without CUDA" in why_no_gpu(environment)
