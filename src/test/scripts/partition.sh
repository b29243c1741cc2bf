#!/usr/bin/env bash
# Cuts one of three replicas off from the others, and heals the cut. Usage: partition.sh JAVA JAR DIRECTORY
# Each replica has a network namespace, and all of them lie within one that this script makes for itself. Needs root.
set -euo pipefail
if [ "${ISOLATED:-}" != yes ]; then
  ISOLATED=yes exec unshare --net --mount --pid --fork --kill-child --mount-proc "$0" "$@"
fi
java=$1 jar=$2
cd "$3"
mount -t tmpfs none /run
ip link add hub type bridge && ip link set hub up
for n in 1 2 3; do
  ip netns add r$n
  ip link add to$n type veth peer name eth0 netns r$n
  ip link set to$n master hub up
  ip -n r$n address add 10.0.0.$n/24 dev eth0
  ip -n r$n link set eth0 up && ip -n r$n link set lo up
  ip netns exec r$n "$java" -Xmx192m -XX:TieredStopAtLevel=1 -jar "$jar" --sortie.memory=32MB --sortie.data-dirs=data$n \
    --sortie.cluster.address=10.0.0.$n:5701 --sortie.cluster.members=10.0.0.1:5701,10.0.0.2:5701,10.0.0.3:5701 \
    --sortie.cluster.secret=a-secret-of-the-tests --sortie.cluster.lost-after=6s >log$n 2>&1 &
done

# answers REPLICA STATUS PATH [CURL OPTION...]: whether a call gets that status. Its body is left in "answer".
answers() {
  [ "$(ip netns exec "r$1" curl -s -m 60 -o answer -w '%{http_code}' "${@:4}" "localhost:8080$3")" = "$2" ]
}
expect() {
  "$@" || { echo "Failed: $*: $(head -c 300 answer)"; exit 1; }
}
eventually() {
  for _ in $(seq 120); do "$@" && return; sleep 0.5; done
  expect "$@"
}
sees() {
  answers "$1" 200 /v1/cluster && [ "$(grep -o '"name"' answer | wc -l)" = "$2" ] &&
    answers "$1" "$3" /actuator/health/readiness
}
has_result() {
  answers "$1" 200 "/v1/jobs/$2/result" && cmp -s answer sorted
}

seq 500000 >input
LC_ALL=C sort input >sorted
for n in 1 2 3; do eventually sees $n 3 200; done
expect answers 1 201 /v1/jobs/before -T input
expect answers 1 201 /v1/jobs/deleted -T input

ip link set to1 nomaster
expect answers 1 503 /v1/jobs/refused -T input
eventually sees 1 1 503
eventually sees 2 2 200
expect answers 1 503 /v1/jobs/before -X DELETE
expect answers 2 201 /v1/jobs/during -T input
expect answers 3 204 /v1/jobs/deleted -X DELETE
expect has_result 3 before

ip link set to1 master hub
for n in 1 2 3; do eventually sees $n 3 200; done
for n in 1 2 3; do
  expect has_result $n before
  expect has_result $n during
  expect answers $n 404 /v1/jobs/deleted
  expect answers $n 200 /v1/jobs
  expect test "$(grep -o '"succeeded"' answer | wc -l)" = 2
done
echo healed
