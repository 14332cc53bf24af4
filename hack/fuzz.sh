#!/usr/bin/env bash
# fuzz.sh TIME: fuzzes each target for that long. Go saves an input that fails beside its test, where `make test` then runs it.
set -euo pipefail
. "$(dirname "$0")/lib.sh"

cd "$REPO"
failed=0
while IFS=: read -r file target; do
	say "${target#func } in ${file%/*}"
	go test -vet=off -run '^$' -fuzz "^${target#func }\$" -fuzztime "$1" -fuzzminimizetime 5s "./${file%/*}" | tail -n 25 || failed=1
done < <(grep -roE '^func Fuzz\w+' --include='*_test.go' controllers pkg | sort)
exit $failed
