"""Fixtures for installing Treadle as a user does, outside the checkout. pip needs its index."""

import os
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parents[1] / "python"))
pytest.register_assert_rewrite("harness", "installing")

from installing import setting, tool  # noqa: E402


@pytest.fixture(scope="session", autouse=True)
def _environment_of_a_user(tmp_path_factory):
    """Nothing leads back to the checkout, and ccache can give each build the objects of the one under test.

    For that the compilers' names and flags must agree, and so must the paths once ccache has made them relative: every
    build here is in the folder build/ of its sources, which lie under CCACHE_BASEDIR.
    """
    with pytest.MonkeyPatch.context() as patch:
        for name in ("PYTHONPATH", "TREADLE_LIBRARY", "LD_LIBRARY_PATH", "TREADLE_NVRTC"):
            patch.delenv(name, raising=False)
        for language in ("C", "CXX", "CUDA"):
            patch.setenv(f"CMAKE_{language}_COMPILER_LAUNCHER", tool("ccache").words[0])
        patch.setenv("CC", setting("CMAKE_C_COMPILER"))
        patch.setenv("CXX", setting("CMAKE_CXX_COMPILER"))
        patch.setenv("CCACHE_BASEDIR", str(tmp_path_factory.getbasetemp()))
        patch.setenv("TMPDIR", str(tmp_path_factory.mktemp("temporary")))
        patch.setenv("CMAKE_ARGS", f"-DTREADLE_WERROR={setting('TREADLE_WERROR')}")
        patch.setenv("CMAKE_GENERATOR", setting("CMAKE_GENERATOR"))
        patch.setenv("CMAKE_BUILD_PARALLEL_LEVEL", str(len(os.sched_getaffinity(0))))
        patch.setenv("SKBUILD_BUILD_DIR", "build")
        yield


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
