#!/usr/bin/env bash
# generate.sh [--check]: writes the deep copies, CRDs, RBAC and API reference. With --check it only compares.
set -euo pipefail
. "$(dirname "$0")/lib.sh"
cd "$REPO"

generator=$(tool controller-gen)
documenter=$(tool crd-ref-docs)
out=$(mktemp -d)
trap 'rm -r "$out"' EXIT
mkdir -p "$out/docs"

"$generator" object crd rbac:roleName=ironstack-system-manager paths=./{api,controllers,pkg,cmd/manager}/... \
	output:object:dir="$out/api/v1alpha1" output:crd:dir="$out/config/crd" output:rbac:dir="$out/config/rbac"
# The next program is built on the API, and so needs its new deep copies.
[ "${1:-}" = --check ] || cp -r "$out/api" .
go run ./hack/crdlimits "$out"/config/crd/*.yaml
"$documenter" --max-depth 30 --log-level=error --source-path=api --config=hack/api-reference.yaml --renderer=markdown --output-path="$out/docs/api.md"

if [ "${1:-}" = --check ]; then
	diff -ru config/crd "$out/config/crd" >&2 || die "generated files are out of date: run make generate"
	while read -r file; do
		diff -u "$file" "$out/$file" >&2 || die "generated files are out of date: run make generate"
	done < <(cd "$out" && find . -type f)
else
	rm -rf config/crd
	cp -r "$out"/* .
fi
