#!/usr/bin/env bash
# Starts docker-compose.yml, sorts a real file with it, and hands it to watch.sh.
# It runs under `engine.sh exec`, after `engine.sh images`.
set -euo pipefail
cd "$(dirname "$0")/../../.."
export SORTIE_IMAGE=sortie:test PROMETHEUS_IMAGE=sortie-prometheus:test COMPOSE_PROJECT_NAME=sortie-test
ports=(8080 8082 8083)
work=$(mktemp -d)

compose() {
  docker-compose "$@" 2>"$work/compose.log" || { cat "$work/compose.log" >&2; return 1; }
}
finish() {
  [ $? = 0 ] || compose logs --tail 15 || true
  compose down -v -t 0
  rm -r "$work"
}
trap finish EXIT

expect() {
  "$@" || { echo "Failed: $*" >&2; exit 1; }
}
eventually() {
  for _ in $(seq 180); do "$@" 2>/dev/null && return; sleep 1; done
  expect "$@"
}
# call PORT PATH [CURL OPTION...]
call() {
  curl -sS --fail -m 60 -H "Authorization: Bearer $key" "${@:3}" "127.0.0.1:$1$2"
}
# inspect SERVICE TEMPLATE
inspect() {
  docker inspect -f "$2" "$(compose ps -q "$1")"
}
address() {
  inspect "$1" "{{(index .NetworkSettings.Networks \"${COMPOSE_PROJECT_NAME}_$2\").IPAddress}}"
}
is_healthy() {
  [ "$(docker inspect -f '{{.State.Health.Status}}' "$1")" = healthy ]
}
names_three() {
  [ "$(call "$@" | grep -o '"name"' | wc -l)" = 3 ]
}
has_result() {
  call "$1" /v1/jobs/real/result | cmp - "$work/sorted"
}
has_ended() {
  call 8083 "/v1/jobs/$1" | jq -e '.state == "succeeded" or .state == "failed"' >/dev/null
}
has_files() {
  docker cp "$(compose ps -q sortie-3):/stores/files/süd" - | tar -x -C "$work" && cat "$work"/süd/part-* | cmp - "$work/sorted"
}
up() {
  # There is no stand-in for the image of Grafana.
  compose up -d --no-build sortie-1 sortie-2 sortie-3 prometheus
  for id in $(compose ps -q sortie-1 sortie-2 sortie-3); do eventually is_healthy "$id"; done
  key=${key:-$(compose exec -T sortie-1 cat /secrets/sortie.api-keys.default)}
  for port in "${ports[@]}"; do eventually names_three "$port" /v1/cluster; done
}
is_closed() {
  ! timeout 5 bash -c "exec 3<>/dev/tcp/$1/$2" 2>/dev/null
}

echo "The image refuses to start without a key."
expect grep -q "there are no API keys" <(timeout 120 docker run --rm --read-only sortie:test 2>&1)

echo "Three replicas form a cluster, and ask for the key."
up
expect test "$(curl -s -o /dev/null -w '%{http_code}' 127.0.0.1:8080/v1/jobs)" = 401
expect test "$(compose exec -T sortie-1 sed -n 's/^Uid:\t\([0-9]*\).*/\1/p' /proc/1/status)" = 10001

echo "Only the API and Prometheus are published, on loopback. The member and peer ports are closed in Prometheus's network."
published=$(compose ps -q | xargs -n 1 docker port | sed 's|/tcp -> | |' | sort | xargs)
expect test "$published" = "8080 127.0.0.1:8080 8080 127.0.0.1:8082 8080 127.0.0.1:8083 9090 127.0.0.1:9090"
for port in 5701 5801; do expect is_closed "$(address sortie-1 default)" $port; done

echo "They share the sort of this machine's list of files, and agree with GNU sort."
find /usr "$JAVA_HOME" -xdev -printf '%s %p\n' | LC_ALL=C grep -a '^[ -~]*$' >"$work/files"
# A small machine lists too few files to give each replica a block.
while [ "$(stat -c %s "$work/input" 2>/dev/null || echo 0)" -lt 100000000 ]; do cat "$work/files" >>"$work/input"; done
LC_ALL=C sort -s -k1,1nr "$work/input" >"$work/sorted"
expect call 8080 '/v1/jobs/real?format=text&by=1:number:desc' -T "$work/input" -o /dev/null
expect names_three 8082 /v1/jobs/real
for port in "${ports[@]}"; do expect has_result "$port"; done

echo "zstd works on a read-only root, with /tmp mounted noexec."
expect test "$(printf 'b\na\n' | zstd | call 8080 '/v1/sort?format=text' -T - | xargs)" = "a b"

echo "They sort from the shared volume to the shared volume, under names that are not ASCII."
cp "$work/input" "$work/größen.txt"
docker cp "$work/größen.txt" "$(compose ps -q sortie-1):/stores/files/"
expect call 8082 '/v1/jobs/stored?by=1:number:desc&input=files/gr%C3%B6*.txt&output=files/s%C3%BCd/&split-size=16MB' -X PUT -o /dev/null
eventually has_ended stored
expect test "$(call 8080 /v1/jobs/stored | jq -r '.problem.detail // .state')" = succeeded
expect has_files

echo "*** SKIPPED: Grafana, whose image cannot be pulled here. Compose has only parsed its service. ***"

echo "Prometheus watches them."
src/test/deploy/watch.sh http://127.0.0.1:9090 "http://$(address sortie-1 default):8081/actuator/prometheus"

echo "The key, the job and the store outlast the containers."
compose down
up
eventually has_result 8083
rm -r "$work/süd"
expect has_files
