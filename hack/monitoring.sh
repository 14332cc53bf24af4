#!/usr/bin/env bash
# Has a Prometheus load the alerts, and the dashboard's queries as rules.
set -euo pipefail
. "$(dirname "$0")/lib.sh"

prometheus=$(tool prometheus)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
sed '1,/^spec:/d' "$REPO/config/monitoring/alerts.yaml" >"$work/alerts.yaml"
{
	echo 'groups: [{name: dashboard, rules: ['
	grep -oE '"expr": "([^"\\]|\\.)*"' "$REPO/config/monitoring/dashboard.json" | sed 's/\$__rate_interval/5m/' |
		awk '{ print "  {record: query" NR ", " $0 "}," }'
	echo ']}]'
} >"$work/dashboard.yaml"
echo 'rule_files: [alerts.yaml, dashboard.yaml]' >"$work/prometheus.yaml"

"$prometheus" --config.file="$work/prometheus.yaml" --storage.tsdb.path="$work/data" --web.listen-address=127.0.0.1:0 2>"$work/log" &
server=$!
is_ready() { grep -q 'Server is ready' "$work/log"; }
has_decided() { is_ready || ! kill -0 $server; }
await 120 has_decided
is_ready || die "Prometheus refuses the rules: $(grep -i 'level=error' "$work/log")"
kill $server
wait $server
