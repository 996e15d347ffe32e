#!/usr/bin/env bash
# Installs what is missing to build, to test or to lint; each includes the one before.
# Programs come from apt, and Python packages go into build/venv. With nothing missing, it uses no network.
set -euo pipefail
cd "$(dirname "$0")/.."

purpose=${1:-}
[[ $purpose =~ ^(build|test|lint)$ ]] || { echo "usage: $0 build|test|lint" >&2; exit 1; }
missing=()

# need PACKAGE COMMAND...: the package is missing unless the command succeeds.
need() { "${@:2}" >/dev/null 2>&1 || missing+=("$1"); }

install_missing_programs() {
  ((${#missing[@]})) || return 0
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt here. If the next step fails, install your system's own: ${missing[*]}" >&2
    return 0
  fi
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  echo "Installing ${missing[*]}"
  "${apt[@]}" update
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}"
}

# need_python PACKAGE...: write PACKAGE:MODULE for one that is imported by another name.
need_python() {
  [[ -x build/venv/bin/pip ]] || python3 -m venv --system-site-packages build/venv
  local absent=() package
  for package; do build/venv/bin/python -c "import ${package#*:}" 2>/dev/null || absent+=("${package%:*}"); done
  ((${#absent[@]} == 0)) || build/venv/bin/python -m pip install --quiet "${absent[@]}"
}

need build-essential c++ --version
need cmake cmake --version
need libpng-dev cc -E -include png.h -x c /dev/null
need zlib1g-dev cc -E -include zlib.h -x c /dev/null
need libbz2-dev cc -E -include bzlib.h -x c /dev/null
need liblzma-dev cc -E -include lzma.h -x c /dev/null
need libzstd-dev cc -E -include zstd.h -x c /dev/null
if [[ $purpose != build ]]; then
  need zstd zstd --version
  need python3-venv python3 -c 'import ensurepip'
  need liblinear-tools command -v liblinear-predict
  need libopenmpi-dev mpicc -E -include mpi.h -x c /dev/null
  need openmpi-bin command -v mpirun
  need git git --version
  need ccache ccache --version
  need pkg-config pkg-config --version
  need dpkg-dev dpkg-shlibdeps --version # CPack needs this and the next for a .deb
  need file file --version
  need locales test -e /usr/share/i18n/locales/tr_TR
fi
if [[ $purpose == lint ]]; then
  need clang-format clang-format --version
  need clang-tidy clang-tidy --version
  need libomp-dev compgen -G '/usr/lib/llvm-*/lib/clang/*/include/omp.h' # clang-tidy cannot read GCC's
fi
install_missing_programs

[[ $purpose == build ]] || need_python pytest pytest-xdist:xdist numpy scipy pandas matplotlib scikit-learn:sklearn \
  liblinear-official:liblinear build:build.env scikit-build-core:scikit_build_core
[[ $purpose != lint ]] || need_python ruff mypy
