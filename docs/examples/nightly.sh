#!/bin/sh
# Sorts lake/raw/DAY/ into lake/sorted/DAY/, and exits with 0 once that is complete. It is safe to run again.
# Usage: nightly.sh 2031-03-08. It needs curl 7.71 and jq, and reads SORTIE_SERVER and SORTIE_API_KEY.
set -eu
day=$1
api=${SORTIE_SERVER:-http://localhost:8080}/v1
job=$api/jobs/nightly-$day
answer=$(mktemp)
trap 'rm -f "$answer"' EXIT

# curl tries again after a broken connection, a 429, a 502 or a 503, but not after a refusal such as a 422.
call() {
    curl -sS --retry 8 --retry-all-errors -H "Authorization: Bearer ${SORTIE_API_KEY:-}" -o "$answer" "$@"
    state=$(jq -r '.state // "refused"' "$answer")
}

# The manifest is written last. It outlasts the job, and a job can outlast it.
is_complete() {
    call "$api/stores/lake/sorted/$day/?after=_&limit=1"
    [ "$(jq -r '.entries[0].name?' "$answer")" = _manifest.json ]
}

if is_complete; then
    echo "lake/sorted/$day/ is complete already"
    exit 0
fi
call -X PUT "$job?by=ts:time&input=lake/raw/$day/&output=lake/sorted/$day/&split-size=128MB"
while true; do
    case $state in
        succeeded) jq -r '"\(.outputRecords) records in \(.output.path)"' "$answer"; break ;;
        failed | refused) jq '.problem // .' "$answer" >&2; exit 1 ;;
        *) call "$job?wait=60s" ;;
    esac
done
is_complete || { echo "The output has been deleted. Delete the job too, to sort the day again." >&2; exit 1; }
