#!/usr/bin/env bash
# Checks the alert rules, the dashboard and the metrics. Needs promtool, curl and jq.
#
#   watch.sh                          the rules' own tests
#   watch.sh PROMETHEUS METRICS       also against a Prometheus that scrapes a cluster which has sorted a job into a store
#
# PROMETHEUS is its base URL, and METRICS the URL of one replica's /actuator/prometheus.
set -euo pipefail

here=$(dirname "$0")
files=$here/../../../helm/sortie/files

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

fetch() {
    curl --silent --show-error --fail-with-body --noproxy '*' --max-time 10 "$@"
}

# Succeeds if the query is valid and finds something.
finds() {
    fetch "$prometheus/api/v1/query" --data-urlencode "query=$1" | jq -e '.data.result | length > 0' >/dev/null
}

eventually() {
    for _ in $(seq 60); do
        finds "$1" 2>/dev/null && return
        sleep 1
    done
    finds "$1" || fail "$2: $1"
}

# One a line, with Grafana's variables filled in. Each rule has its expr on one line.
queries() {
    sed -n 's/^ *expr: //p' "$files/alerts.yaml"
    jq -r '.panels[].targets[]?.expr, (.templating.list[].query | capture("label_values\\((?<of>.*),").of)' \
        "$files/dashboard.json" | sed -E 's/\$instance/.+/g; s/\$__(rate_interval|range)/5m/g'
}

# The series that a query selects, each with its label matchers: what is left without label lists, ranges, functions,
# operators and numbers.
selectors() {
    sed -E 's/\b(by|without|on|ignoring) \([^)]*\)//g; s/\[[^]]*\]//g; s/\w+ *\(/(/g; s/ (and|or|unless) / /g' <<<"$1" |
        grep -oE '\b[a-z_]\w*(\{[^}]*\})?'
}

promtool check rules "$files/alerts.yaml"
promtool test rules "$here/alerts-test.yaml"
for alert in $(sed -n 's/^ *- alert: //p' "$files/alerts.yaml"); do
    grep -q "\"$alert\"" "$here/alerts-test.yaml" || fail "$alert has no test"
    grep -q "\`$alert\`" "$here/../../../docs/monitoring.md" || fail "$alert is not in the manual"
done

if [ $# -eq 0 ]; then
    echo "SKIPPED: the checks against a live Prometheus, as none was given"
    exit
fi
prometheus=$1
metrics=$2

eventually 'count(up{job=~".*sortie.*"} == 1) == max(sortie_replicas_expected)' "Not every replica is up"
eventually 'min(sortie_replicas_reachable) == max(sortie_replicas_expected)' "Not every replica is in reach"
eventually 'min(sortie_catalog_majority) == 1 and sum(sortie_catalog_leader) == 1' "They do not all follow one leader"
eventually 'sum(sortie_jobs_total{outcome="accepted"}) > 0' "No job has been counted"
eventually 'sum(sortie_tasks_finished_total) > 0 and sum(sortie_store_written_bytes_total) > 0' "No task has been counted"

all=$(queries)
while read -r query; do
    answer=$(fetch "$prometheus/api/v1/query" --data-urlencode "query=$query") || fail "$query: $answer"
    named=$(selectors "$query") || fail "$query names no series"
    while read -r selector; do
        finds "$selector" || fail "There is no series $selector, which is used in $query"
    done <<<"$named"
done <<<"$all"
echo "All $(wc -l <<<"$all") queries parse, and name only series that exist."

# Micrometer's stock metrics break some of promtool's conventions.
fetch "$metrics" | grep -E '^(# (HELP|TYPE) )?sortie_' | promtool check metrics
echo "The sortie_ metrics follow Prometheus's conventions."
