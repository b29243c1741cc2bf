#!/usr/bin/env bash
# Installs the Helm chart on a real API server on loopback, and runs its pods as processes and as Docker containers.
# There is no kubelet.
#   helm.sh           all of it; the containers need root, and an engine (DOCKER_HOST) that has the image sortie:test
#   helm.sh TEST...   some classes or methods of helm_test.py
#   helm.sh tools     only fills the cache of tools, which is the one step that needs a route out
set -euo pipefail
here=$(dirname "$(realpath "$0")")
tools=${XDG_CACHE_HOME:-$HOME/.cache}/sortie/helm-4.2.0-kubernetes-1.34.3
PATH=$tools/bin:$PATH

# conda-forge has these for x86-64 only, so another processor runs them through QEMU.
install_tools() {
  local debs=(etcd-server) emulator=
  if [ "$(uname -m)" != x86_64 ]; then
    debs+=(qemu-user-static libc6-amd64-cross)
    emulator="'$tools/debian/usr/bin/qemu-x86_64-static' -L '$tools/debian/usr/x86_64-linux-gnu'"
  fi
  rm -rf "$tools" && mkdir -p "$tools/bin" && cd "$tools" || return
  micromamba create -y -q -p "$tools/conda" -c conda-forge --platform linux-64 --no-deps \
    kubernetes-helm=4.2.0 kubernetes-server=1.34.3 kubernetes-client=1.34.3 || return
  apt-get download -qq "${debs[@]}" 2>/dev/null || { apt-get update -qq && apt-get download -qq "${debs[@]}"; } || return
  for deb in *.deb; do dpkg -x "$deb" debian && rm "$deb" || return; done
  ln -s "$tools/debian/usr/bin/etcd" bin/
  for program in helm kubectl kube-apiserver; do
    printf '#!/bin/sh\nexec %s "%s" "$@"\n' "$emulator" "$tools/conda/bin/$program" >"bin/$program"
    chmod +x "bin/$program"
  done
  touch complete
}

start_api_server() {
  local client peer api token
  read -r client peer api < <(python3 -c 'import socket
print(*(s.getsockname()[1] for s in [socket.create_server(("127.0.0.1", 0)) for _ in range(3)]))')
  token=$(openssl rand -hex 16)
  echo "$token,admin,admin,system:masters" >tokens
  openssl genrsa -out accounts.key 2048 2>/dev/null
  ETCD_UNSUPPORTED_ARCH=arm64 etcd --data-dir etcd --listen-peer-urls "http://127.0.0.1:$peer" \
    --listen-client-urls "http://127.0.0.1:$client" --advertise-client-urls "http://127.0.0.1:$client" >etcd.log 2>&1 &
  servers+=($!)
  kube-apiserver --etcd-servers "http://127.0.0.1:$client" --bind-address 127.0.0.1 --advertise-address 127.0.0.1 \
    --secure-port "$api" --cert-dir certs --token-auth-file tokens --authorization-mode RBAC \
    --service-account-key-file accounts.key --service-account-signing-key-file accounts.key \
    --service-account-issuer sortie-test --service-cluster-ip-range 10.96.0.0/24 --endpoint-reconciler-type none \
    >api.log 2>&1 &
  servers+=($!)
  cat >"$KUBECONFIG" <<END
{"apiVersion": "v1", "kind": "Config", "current-context": "test",
 "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
 "users": [{"name": "test", "user": {"token": "$token"}}],
 "clusters": [{"name": "test",
   "cluster": {"server": "https://127.0.0.1:$api", "certificate-authority": "$PWD/certs/apiserver.crt"}}]}
END
  for _ in $(seq 180); do
    curl -fs -m 5 -o /dev/null --cacert certs/apiserver.crt -H "Authorization: Bearer $token" \
      "https://127.0.0.1:$api/readyz" && return
    kill -0 "${servers[1]}" 2>/dev/null || break
    sleep 1
  done
  tail -n 5 etcd.log api.log >&2
  return 1
}

# Their data is thrown away, so they need no orderly end.
clean_up() {
  kill -KILL "${servers[@]}" || true
  wait
  rm -rf "$scratch"
} 2>/dev/null

if [ ! -e "$tools/complete" ] && ! (install_tools); then
  echo "*** SKIPPED: all tests of the Helm chart. Their tools need micromamba, apt-get and a route out. ***" >&2
  exit 0
fi
[ "${1:-}" != tools ] || exit 0

scratch=$(mktemp -d) servers=()
trap clean_up EXIT
cd "$scratch"
export KUBECONFIG=$scratch/kubeconfig KUBECACHEDIR=$scratch/cache no_proxy='*' NO_PROXY='*'
start_api_server
python3 -B "$here/helm_test.py" -v "$@"
