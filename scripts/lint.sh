#!/usr/bin/env bash
# Checks format, lint and types. The arguments are configured build folders (default: build), from which
# clang-tidy learns how each file is compiled.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/install.sh lint
builds=("${@:-build}")

files() { git ls-files --cached --others --exclude-standard -- "$@"; }

# Prints clang-tidy's arguments for each file, with the first build that compiles it.
tidy_jobs() {
  local file build
  for file in $(files '*.c' '*.cc'); do
    for build in "${builds[@]}"; do
      if grep -qF "/$file\"" "$build/compile_commands.json"; then
        echo "-p $build $file"
        continue 2
      fi
    done
    echo "clang-tidy skips $file, which ${builds[*]} does not compile" >&2
  done
}

status=0
files '*.c' '*.h' '*.inc' '*.cc' '*.cu' '*.cuh' | xargs clang-format --dry-run --Werror || status=1
build/venv/bin/python -m ruff check . || status=1
build/venv/bin/python -m ruff format --check . || status=1
files '*.py' ':!tests' | xargs env MYPYPATH=python build/venv/bin/python -m mypy --strict || status=1
# Without carets, clang-tidy does not count aloud the warnings that it hides in system headers.
tidy_jobs | xargs -L 1 -P "$(nproc)" clang-tidy --quiet --extra-arg=-fno-caret-diagnostics || status=1
exit $status
