#!/bin/bash
# Installs what is missing, builds everything, and runs the tests. Arguments go to ctest:
#
#   tests/run.sh -R simulate
set -euo pipefail
cd "$(dirname "$0")/.."

groups=(test package)
# Only root can start the private Slurm.
if ((EUID == 0)); then groups+=(slurm); fi
cluster/setup.sh "${groups[@]}"

CMAKE_GENERATOR=Ninja cmake -S . -B build --log-level=WARNING \
    -DTOCSIN_BUILD_TESTS=ON ${CI:+-DTOCSIN_WERROR=ON}
cmake --build build --parallel "$(nproc)"
ctest --test-dir build --output-on-failure --no-tests=error --parallel "$(nproc)" "$@"

# CTest counts a program that skipped some of its cases as passed, and says nothing.
grep -E '^(SKIPPED |\[  SKIPPED \] .*\))' build/Testing/Temporary/LastTest.log || true
