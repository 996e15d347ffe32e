#!/usr/bin/env bash
# Builds the fuzz targets with clang, AddressSanitizer and UBSan, and runs each in turn.
#   scripts/fuzz.sh [SECONDS [TARGET...]]     by default 600 seconds, and every target
# What a target learns stays in build-fuzz/corpus/ for its next run. An input that fails goes to build-fuzz/findings/.
set -euo pipefail
cd "$(dirname "$0")/.."

seconds=${1:-600}
targets=("${@:2}")
[ ${#targets[@]} -gt 0 ] || mapfile -t targets < <(ls tests/fuzz/seeds)

flags="-O1 -gline-tables-only -fno-omit-frame-pointer -w"
flags+=" -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all"
CC=clang CXX=clang++ cmake -S . -B build-fuzz -DCMAKE_BUILD_TYPE=Fuzz -DTREADLE_CUDA=OFF -DTREADLE_LIBFUZZER=ON \
  -DCMAKE_C_FLAGS="$flags" -DCMAKE_CXX_FLAGS="$flags" >/dev/null
cmake --build build-fuzz --parallel "$(nproc)" --target "${targets[@]/#/fuzz_}" >/dev/null

# No small input may need a large block: the library is refused it, and the target fails on "out of memory".
export ASAN_OPTIONS=allocator_may_return_null=1:max_allocation_size_mb=1024:quarantine_size_mb=32
export UBSAN_OPTIONS=print_stacktrace=1
TIMEFORMAT='%0R s, of which %0U s user and %0S s system'
status=0
for target in "${targets[@]}"; do
  echo "== $target"
  mkdir -p "build-fuzz/corpus/$target" build-fuzz/findings
  time "build-fuzz/tests/fuzz/fuzz_$target" -max_total_time="$seconds" -max_len=2048 -timeout=60 -verbosity=0 \
    -print_funcs=0 -print_final_stats=1 -dict="tests/fuzz/dictionaries/$target.dict" \
    -artifact_prefix="build-fuzz/findings/$target-" "build-fuzz/corpus/$target" "tests/fuzz/seeds/$target" || status=1
done
exit $status
