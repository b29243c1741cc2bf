#!/usr/bin/env bash
# A Docker engine for tests, in a network namespace of its own with no route out. Needs root.
#   engine.sh start DIR          starts it, with all its files in DIR
#   engine.sh images DIR         builds sortie:test from the Dockerfile, and sortie-prometheus:test
#   engine.sh exec DIR COMMAND   runs a command in the namespace, with DOCKER_HOST set
#   engine.sh stop DIR           removes the containers, the engine, the namespace and DIR
# No image is pulled. The bases are made of this machine's JDK (JAVA_HOME), Maven, Prometheus and shell.
set -euo pipefail
action=$1 dir=$(realpath -m "$2")
shift 2
project=$(realpath "$(dirname "$0")/../../..")
name=$(basename "$dir")
inside=(nsenter "--net=/run/netns/$name" env -u http_proxy -u https_proxy -u HTTP_PROXY -u HTTPS_PROXY
  "DOCKER_HOST=unix://$dir/docker.sock")

docker() {
  "${inside[@]}" docker "$@"
}

start() {
  mkdir -p "$dir"
  ip netns add "$name"
  ip -n "$name" link set lo up
  echo '{}' >"$dir/daemon.json"
  "${inside[@]}" setsid dockerd --config-file "$dir/daemon.json" --data-root "$dir/data" --exec-root "$dir/exec" \
    --pidfile "$dir/pid" -H "unix://$dir/docker.sock" --cgroup-parent "/$name" >"$dir/log" 2>&1 </dev/null &
  for _ in $(seq 60); do
    docker info >/dev/null 2>&1 && return
    kill -0 $! 2>/dev/null || break
    sleep 0.5
  done
  tail -n 5 "$dir/log" >&2
  return 1
}

# add_libraries ROOT FILE...: copies the shared libraries that the files need.
add_libraries() {
  { ldd "${@:2}" 2>/dev/null || true; } | awk '/^\t/ { for (i = 1; i <= NF; i++) if ($i ~ /^\//) print $i }' |
    sort -u | xargs -r -n 1 cp -L --parents -t "$1"
}

# new_root ROOT PROGRAM...: makes a file system with those programs.
new_root() {
  mkdir -p "$1"/{bin,etc,root}
  mkdir -m 1777 "$1/tmp"
  echo 'root:x:0:0::/root:/bin/sh' >"$1/etc/passwd"
  for program in "${@:2}"; do cp -L "$(type -P "$program")" "$1/bin/"; done
  add_libraries "$1" "$1"/bin/*
}

# import ROOT IMAGE [OPTION...]
import() {
  tar -C "$1" -c . | docker import "${@:3}" - "$2" >/dev/null
}

# The build fetches from the local Maven repository, which `mvn package` must have filled, served within the namespace.
build_sortie() {
  local root=$dir/java gateway
  gateway=$(docker network inspect bridge -f '{{(index .IPAM.Config 0).Subnet}}' | sed 's|0/.*|1|')
  new_root "$root" sh bash cat cp dirname expr ls mkdir mv od sed sleep tr uname
  mkdir -p "$root/opt/java" "$root/root/.m2"
  cp -rL "$JAVA_HOME"/{bin,conf,lib,release} "$root/opt/java/" 2>/dev/null || test -x "$root/opt/java/bin/java"
  rm -f "$root/opt/java/lib/src.zip"
  add_libraries "$root" "$JAVA_HOME"/lib/{server/libjvm,libjli,libzip}.so
  cp -r --parents /usr/lib/locale/C.utf8 "$root"
  local java=(-c 'ENV JAVA_HOME=/opt/java' -c 'ENV PATH=/opt/java/bin:/opt/maven/bin:/bin')
  import "$root" sortie-runtime:test "${java[@]}"

  cp -rL "$(dirname "$(realpath "$(type -P mvn)")")/.." "$root/opt/maven"
  echo '<settings/>' >"$root/opt/maven/conf/settings.xml"
  echo "<settings><mirrors><mirror><id>local</id><mirrorOf>*</mirrorOf><url>http://$gateway:8000</url></mirror>" \
    "</mirrors></settings>" >"$root/root/.m2/settings.xml"
  import "$root" sortie-build:test "${java[@]}"
  rm -r "$root"

  "${inside[@]}" python3 -m http.server -b "$gateway" -d "${MAVEN_REPOSITORY:-$HOME/.m2/repository}" 8000 \
    >/dev/null 2>&1 &
  trap "kill $!" EXIT
  docker build --force-rm -t sortie:test --build-arg BUILD_IMAGE=sortie-build:test \
    --build-arg RUNTIME_IMAGE=sortie-runtime:test "$project" >"$dir/build.log" 2>&1 ||
    { tail -n 30 "$dir/build.log" >&2; return 1; }
}

# It has the user, the entry point and the data directory of the official image.
build_prometheus() {
  local root=$dir/prometheus
  new_root "$root" prometheus
  install -d -o 65534 -g 65534 "$root/prometheus"
  import "$root" sortie-prometheus:test -c 'USER 65534' -c 'WORKDIR /prometheus' -c 'ENTRYPOINT ["/bin/prometheus"]'
  rm -r "$root"
}

stop() {
  local pid
  if pid=$(cat "$dir/pid" 2>/dev/null); then
    docker ps -aq | xargs -r "${inside[@]}" docker rm -f >/dev/null || true
    kill "$pid" && timeout 60 tail --pid "$pid" -s 0.2 -f /dev/null || true
  fi
  ip netns delete "$name" 2>/dev/null || true
  rmdir /sys/fs/cgroup/{,*/}"$name" 2>/dev/null || true
  findmnt -rno TARGET | { grep "^$dir/" || true; } | sort -r | xargs -r umount
  [ ! -e "$dir/daemon.json" ] || rm -rf "$dir"
}

case $action in
  start | stop) "$action" ;;
  images) build_prometheus; build_sortie ;;
  exec) exec "${inside[@]}" "$@" ;;
  *) echo "Unknown action: $action" >&2; exit 2 ;;
esac
