#!/usr/bin/env bash
# Fuzzes the readers under the address and undefined-behaviour sanitizers, one after another.
# Usage: tests/input/fuzz/run.sh [SECONDS [TARGET...]]     Needs clang-16 and libclang-rt-16-dev.
set -euo pipefail

root=$(cd "$(dirname "$0")/../../.." && pwd)
build=${FUZZ_BUILD:-$root/build/fuzz}
seconds=${1:-600}
targets=("${@:2}")
((${#targets[@]} > 0)) || targets=(text tables)

cmake -S "$root" -B "$build" -GNinja -DTOCSIN_BUILD_TESTS=ON -DTOCSIN_FUZZ=ON \
  -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_COMPILER="${CXX:-clang++-16}" \
  -DCMAKE_CXX_FLAGS="-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS \
    -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all" >/dev/null
cmake --build "$build" --target "${targets[@]/#/fuzz_}"

# A target takes its options from the first bytes of an input, so each seed starts with those.
seed() {
  local target=$1 name=$2
  mkdir -p "$build/corpus/$target"
  cat >"$build/corpus/$target/$name"
}
log='time,station,alarm,severity,cleared\n2026-04-11 00:02:17,BS-1,"Fan, 1",Major,\n13/04/2026 1:02 PM,BS-2,Door,2,-\n'
events='Title\n\nAlarm ID;Name;Alarm Text;Time;State\n7;N=BS-1;Hot 71;5;raise\n8;BS-1;Hot 71;6;raise\n7;BS-1;;9;clear\nTotal 3\n'
printf '%b' '\0\0\0\0\0\0' '2026-04-11T00:02:17.5+02:00\n11.04.26 00:02:17\nSat Apr 11 00:02:17 CEST 2026\n' \
  '11-APR-26 12.02.17 AM DST\n1775865737.25\n20260411000217\n' | seed text times
printf '%b' '\0\0\0\0\0\0' "$log" '"a\r\n""b""",5" c\r' | seed text plain
{ printf '\0\0\0\0\0\0' && printf '%b' "$log" | gzip; } | seed text gzip
{ printf '\0\0\0\0\0\0' && printf '%b' "$log" | zstd -q; } | seed text zstd
{ printf '\0\0\0\0\0\0' && printf '%b' "$log" | iconv -t utf-16; } | seed text utf16
printf '%b' '\0\0\0\0' "$events\f$log" | seed tables logs
printf '%b' '\01\0\0\0' "$log" '\fa,b,weight\nBS-1,BS-2,0.5\n' | seed tables topology
printf '%b' '\02\0\0\0' "$log" '\fsite,lat,lon,rnc\nBS-1,1,2,R\nBS-2,1.5,2,R\n' | seed tables stations
printf '%b' '\03\0\0\0' "$log" '\fstart,end,site\n2026-04-11,2026-04-12,BS-1\n' | seed tables periods
printf '%b' '\04\0\0\0' "$log" '\fvalue,alarm,severity\n2,,major\n,Door,info\n' | seed tables severities
printf '%b' '\05\0\0\0' "$log" '\falarm!~^D' | seed tables options
printf '%b' '\06\0\0\0' '1 2 3\n02 a a\n' | seed tables sets

for target in "${targets[@]}"; do
  "$build/tests/input/fuzz_$target" "$build/corpus/$target" -max_total_time="$seconds" \
    -max_len=1024 -timeout=60 -verbosity=0 -print_final_stats=1 -artifact_prefix="$build/"
done
