#!/bin/bash
# Installs what is missing of the packages that build and run tocsin, and of any further groups in
# packages.txt, on Debian or Ubuntu. It uses sudo unless it runs as root.
#
#   cluster/setup.sh [GROUP...]
set -euo pipefail

list=$(dirname "$0")/packages.txt

fail() {
    echo "setup.sh: $*" >&2
    exit 2
}

command -v apt-get >/dev/null || fail "this needs apt-get; install the equivalents of $list by hand"

missing=()
for group in run build library "$@"; do
    packages=$(awk -v group="$group" '$1 == group { $1 = ""; print }' "$list")
    [[ $packages ]] || fail "$list has no group '$group'"
    for package in $packages; do
        status=$(dpkg-query --show --showformat='${db:Status-Status} ' "$package" 2>&1) || true
        [[ " $status" == *" installed "* ]] || missing+=("$package")
    done
done
((${#missing[@]} > 0)) || exit 0

apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300)
if ((EUID != 0)); then
    command -v sudo >/dev/null || fail "there is no sudo; as root, install: ${missing[*]}"
    apt=(sudo "${apt[@]}")
fi
echo "Installing ${missing[*]}"
"${apt[@]}" update
"${apt[@]}" install --yes --no-install-recommends "${missing[@]}"
