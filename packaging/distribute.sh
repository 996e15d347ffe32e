#!/usr/bin/env bash
# Builds, for every GPU, a package to give to others, and leaves it in dist/.
# The two builds compile alike, so with ccache as CMake's compiler launcher the second takes seconds.
set -euo pipefail
cd "$(dirname "$0")/.."
export CC=${CC:-cc} CXX=${CXX:-c++} # or the wheel would take the compilers that built Python
export CMAKE_GENERATOR="Unix Makefiles" CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

# auditwheel puts a copy of libgomp in the wheel, and tags it with the oldest glibc that it runs on.
make_wheel() {
  local tools=$PWD/build-wheel/tools/bin
  [[ -x $tools/pip ]] || python3 -m venv build-wheel/tools
  "$tools/pip" install --quiet build auditwheel patchelf
  rm -rf build-wheel/plain
  "$tools/python" -m build --sdist --outdir dist
  TREADLE_CARDS=all "$tools/python" -m build --wheel --outdir build-wheel/plain --config-setting build-dir=build-wheel
  PATH=$tools:$PATH auditwheel repair --wheel-dir dist build-wheel/plain/*.whl
}

make_deb() {
  cmake -S . -B build-deb -DTREADLE_CARDS=all -DTREADLE_TESTS=OFF -DTREADLE_MPI=OFF -DCMAKE_INSTALL_PREFIX=/usr
  cmake --build build-deb
  (cd build-deb && cpack)
  install -D --mode 644 --target-directory dist build-deb/*.deb
}

[[ ${1:-} =~ ^(wheel|deb)$ ]] || { echo "usage: $0 wheel|deb" >&2; exit 1; }
"make_$1"
