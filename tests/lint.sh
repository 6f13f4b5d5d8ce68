#!/bin/bash
# Checks the format and the lints of all code. Names of parts or CMake targets confine clang-tidy,
# the slow check, to them:
#
#   tests/lint.sh simulate cli      the library and the tests of two parts
#   tests/lint.sh simulate_test     one target
set -euo pipefail
cd "$(dirname "$0")/.."

cluster/setup.sh test lint

failed=()

# check NAME PATHSPEC... -- COMMAND...: runs the command on the matching files, if there are any.
check() {
    local name=$1 pathspecs=() files
    while shift && [[ $1 != -- ]]; do pathspecs+=("$1"); done
    shift
    echo "== $name"
    files=$(git ls-files --cached --others --exclude-standard -- "${pathspecs[@]}")
    [[ -z $files ]] || xargs --delimiter='\n' "$@" <<<"$files" || failed+=("$name")
}

check clang-format '*.cpp' '*.hpp' -- clang-format-16 --dry-run --Werror
check shellcheck '*.sh' '*.bash' '*.sbatch' .ci/run -- shellcheck
check flake8 '*.py' -- /usr/bin/python3 -m flake8
check mypy '*.py' ':!tests' -- /usr/bin/python3 -m mypy

# Most of clang-tidy's time goes to library headers, so each target is checked as one unit.
echo "== clang-tidy"
CMAKE_GENERATOR=Ninja cmake -S . -B build-lint --log-level=WARNING -DTOCSIN_BUILD_TESTS=ON \
    -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 >/dev/null
names=$(IFS='|' && echo "${*:-[^/]+}")
units="/(($names)/CMakeFiles|($names)\.dir)/"
grep -Eq "$units" build-lint/compile_commands.json ||
    failed+=("no part or target is named $*")
run-clang-tidy-16 -quiet -p build-lint -j "$(nproc)" "$units" || failed+=(clang-tidy)

if ((${#failed[@]} > 0)); then
    printf 'lint failed: %s\n' "${failed[@]}" >&2
    exit 1
fi
echo "lint passed"
