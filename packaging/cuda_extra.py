"""Gives scikit-build-core the extra `treadle[cuda]`: NVRTC, of the major version of the nvcc that builds the wheel."""

import os
import re
import shutil
import subprocess
from collections.abc import Mapping
from typing import Any

USUAL_MAJOR = 13  # for a build without nvcc, so that asking for the extra is no error


def _find_nvcc() -> str | None:
    """Looks where cmake/cuda.cmake does."""
    toolkits = filter(None, [os.environ.get("CUDA_HOME"), os.environ.get("CUDA_PATH"), "/usr/local/cuda"])
    candidates = [*os.environ.get("CUDACXX", "").split()[:1], "nvcc", *(f"{toolkit}/bin/nvcc" for toolkit in toolkits)]
    return next(filter(None, map(shutil.which, candidates)), None)


def _cuda_major() -> int:
    nvcc = _find_nvcc()
    release = re.search(r"release (\d+)", subprocess.check_output([nvcc, "--version"], text=True)) if nvcc else None
    return int(release[1]) if release else USUAL_MAJOR


def dynamic_metadata(settings: Mapping[str, Any], project: Mapping[str, Any]) -> dict[str, Any]:
    major = _cuda_major()
    # Until CUDA 13, each major version had a package name of its own. The formulas' kernels need 12.8.
    nvrtc = f"nvidia-cuda-nvrtc=={major}.*" if major >= 13 else "nvidia-cuda-nvrtc-cu12>=12.8"
    return {"optional-dependencies": {"cuda": [nvrtc]}}


def dynamic_wheel(settings: Mapping[str, Any]) -> dict[str, bool]:
    """A source package cannot know which nvcc will build it."""
    return {"optional-dependencies": True}
