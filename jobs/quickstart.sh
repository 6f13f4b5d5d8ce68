#!/bin/bash
# Installs what is missing, builds build/tocsin, and mines the sample on two ranks.
set -euo pipefail
cd "$(dirname "$0")/.."

cluster/setup.sh
CMAKE_GENERATOR=Ninja cmake -S . -B build --log-level=WARNING
cmake --build build --target tocsin --parallel "$(nproc)"

set -x
mpirun --allow-run-as-root --oversubscribe -n 2 \
    build/tocsin mine data/alarms.csv --topology data/topology.csv --out run-sample --overwrite
