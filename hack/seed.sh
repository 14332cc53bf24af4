#!/usr/bin/env bash
# Prints the seed of the checked-out commit, so that each commit tries other faults and objects, and a second run the same.
set -euo pipefail
commit=$(git -C "$(dirname "$0")" rev-parse HEAD)
echo $((16#${commit:0:8}))
