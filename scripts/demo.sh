#!/usr/bin/env bash
# Generates a text-like data set, trains on it, and scores rows that training never saw.
set -euo pipefail
cd "$(dirname "$0")/.."
mkdir -p build/demo

show() { printf '\n$ %s\n' "$*"; "$@"; }

show build/treadle devices
show build/treadle-generate demo build/demo/train.svm --test build/demo/test.svm
show build/treadle train -s 0 build/demo/train.svm build/demo/model
show build/treadle predict build/demo/test.svm build/demo/model build/demo/labels
