# shellcheck shell=bash
# A real one-node Kubernetes (etcd, API server, controllers, scheduler, kubelet, containerd) in network, mount, PID and
# cgroup namespaces of its own. It needs root and cgroup v1, and no Docker. Every image is the same busybox.

NODE_IP=10.88.0.1 # exists only in the cluster's network namespace, which has no way out
export PATH=$PATH:/usr/sbin

cluster_up() {
  debian_tools containerd runc containernetworking-plugins busybox-static iproute2 socat openssl procps
  conda_tools "kubernetes-$KUBERNETES" kubernetes-{server,client,node}="$KUBERNETES"
  go_tool etcd go.etcd.io/etcd/server/v3 v3.6.17 # the packaged 3.4 is too old for this API server's lists
  (cd "$HERE" && go build -o "$TEST_CLUSTER/registry" ./registry)
  (
    cd "$TEST_CLUSTER" || exit
    open_port
    enter_own_cgroups
    setsid unshare --mount --net --pid --cgroup --uts --ipc --fork --mount-proc --kill-child "$HERE/cluster" node </dev/null >log/node 2>&1 &
    echo $! >unshare.pid
  )
}

# open_port relays a free port on loopback to api.sock in the working folder, and writes the configuration for that port.
open_port() {
  mkdir log
  socat -d -d -lf log/port TCP-LISTEN:0,bind=127.0.0.1,fork,nodelay,backlog=512 UNIX-CONNECT:api.sock </dev/null >/dev/null 2>&1 &
  echo $! >port.pid
  until grep -qs 'listening on' log/port; do sleep 0.1; done
  configure "$(sed -n 's/.*listening on.*:\([0-9]*\)$/\1/p;T;q' log/port)"
}

second_server() { # FOLDER
  cd "$1" || exit
  open_port
  trap 'kill "$(cat port.pid)"' EXIT
  unshare --net --pid --fork --kill-child "$HERE/cluster" second-inside
}

# second_inside is the first process in the second server's namespaces, so the others end with it.
second_inside() {
  ip link set lo up
  serve_api
  cat >/dev/null
}

# Two kubelets under one cgroup remove each other's pods.
enter_own_cgroups() {
  local name path group
  while IFS=: read -r _ name path; do
    group=/sys/fs/cgroup/${name#name=}${path%/}/$(basename "$TEST_CLUSTER")
    mkdir "$group" && echo "$group" >>cgroups
    [[ $name != cpuset ]] || for file in cpus mems; do cat "$group/../cpuset.$file" >"$group/cpuset.$file"; done
    echo "$BASHPID" >"$group/cgroup.procs"
  done <<<"$(grep '^[1-9]' /proc/self/cgroup)"
}

cluster_down() {
  local group
  end_process unshare.pid unshare
  end_process port.pid socat
  [[ -f $TEST_CLUSTER/cgroups ]] || return 0
  while read -r group; do
    for _ in {1..100}; do # the kernel refuses to remove a group until its processes have ended
      find "$group" -depth -type d -exec rmdir {} + 2>/dev/null && break
      sleep 0.1
    done
  done <"$TEST_CLUSTER/cgroups"
}

end_process() { # FILE PROGRAM: ends the recorded process, if its id still belongs to PROGRAM
  local pid
  pid=$(cat "$TEST_CLUSTER/$1" 2>/dev/null) || return 0
  [[ $(cat "/proc/$pid/comm" 2>/dev/null) != "$2" ]] || kill -KILL "$pid"
}

api_stop() {
  touch "$TEST_CLUSTER/api.hold"
  nsenter --target "$(pgrep -P "$(cat "$TEST_CLUSTER/unshare.pid")")" --all kill -KILL "$(cat "$TEST_CLUSTER/api.pid")"
}

api_start() { rm -f "$TEST_CLUSTER/api.hold"; }

print_kubeconfig() { # PORT
  cat <<END
apiVersion: v1
kind: Config
current-context: test
contexts: [{name: test, context: {cluster: test, user: admin}}]
clusters: [{name: test, cluster: {server: "https://127.0.0.1:$1", certificate-authority-data: $(base64 -w0 tls.crt)}}]
users: [{name: admin, user: {token: $(cut -d, -f1 tokens.csv)}}]
END
}

configure() { # PORT
  openssl req -x509 -newkey rsa:2048 -nodes -days 30 -subj /CN=test -keyout tls.key -out tls.crt \
    -addext "subjectAltName=IP:127.0.0.1,IP:$NODE_IP,DNS:localhost" 2>/dev/null
  echo "$(openssl rand -hex 16),admin,admin,system:masters" >tokens.csv
  print_kubeconfig "$1" >kubeconfig
  print_kubeconfig 6443 >kubeconfig.inside
  echo 'nameserver 127.0.0.1' >resolv.conf
  mkdir -p cni hosts/docker.io
  printf 'server = "%s"\n[host."%s"]\n' http://127.0.0.1:5000{,} >hosts/docker.io/hosts.toml
  cat >cni/10-pods.conflist <<END
{"cniVersion": "0.4.0", "name": "pods", "plugins": [{"type": "bridge", "bridge": "pods",
  "ipam": {"type": "host-local", "subnet": "10.88.0.0/16", "gateway": "$NODE_IP"}}]}
END
  cat >containerd.toml <<END
version = 2
root = "$TEST_CLUSTER/containerd"
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "docker.io/library/pause:1"
restrict_oom_score_adj = true
disable_apparmor = true
disable_hugetlb_controller = true
cni = {bin_dir = "/usr/lib/cni", conf_dir = "$TEST_CLUSTER/cni"}
registry = {config_path = "$TEST_CLUSTER/hosts"}
END
  cat >kubelet.yaml <<END
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
authentication: {anonymous: {enabled: true}, webhook: {enabled: false}}
authorization: {mode: AlwaysAllow}
cgroupDriver: cgroupfs
failSwapOn: false
failCgroupV1: false
makeIPTablesUtilChains: false
hairpinMode: none
clusterDNS: [127.0.0.1]
registryPullQPS: 0
maxPods: 250
imageGCHighThresholdPercent: 100
evictionHard: {nodefs.available: 0%, imagefs.available: 0%, nodefs.inodesFree: 0%}
END
}

# The kubelet insists on some kernel settings. It is shown copies, so that the host's stay as they are.
shadow() { echo "$2" >"shadow.${1//\//.}" && mount --bind "shadow.${1//\//.}" "/proc/sys/$1"; }

isolate() {
  local path name
  hostname node
  mount --make-rprivate /
  for path in /run /var/lib /var/log /sys/fs/cgroup; do mount -t tmpfs tmpfs $path; done
  mount --bind resolv.conf /etc/resolv.conf
  while IFS=: read -r _ name _; do
    mkdir "/sys/fs/cgroup/${name#name=}" && mount -t cgroup -o "$name" cgroup "/sys/fs/cgroup/${name#name=}"
  done <<<"$(grep '^[1-9]' /proc/self/cgroup)"
  mount --make-rshared /
  shadow vm/overcommit_memory 1
  shadow vm/panic_on_oom 0
  shadow kernel/panic 10
  shadow kernel/panic_on_oops 1
  ip link set lo up
  ip link add pods type bridge && ip addr add $NODE_IP/16 dev pods && ip link set pods up
}

keep() { # NAME COMMAND...: runs COMMAND, and again whenever it ends, unless NAME.hold exists
  local name=$1
  shift
  while :; do
    [[ -e $name.hold ]] || { "$@" >>"log/$name" 2>&1 & echo $! >"$name.pid"; wait $! || true; }
    sleep 0.2
  done &
}

serve_api() {
  keep relay socat UNIX-LISTEN:api.sock,fork,unlink-early,backlog=512 TCP:127.0.0.1:6443,nodelay
  keep etcd etcd --data-dir etcd --unsafe-no-fsync --log-level warn
  keep api kube-apiserver --etcd-servers http://127.0.0.1:2379 --advertise-address $NODE_IP \
    --tls-cert-file tls.crt --tls-private-key-file tls.key --token-auth-file tokens.csv --authorization-mode RBAC \
    --service-account-issuer https://kubernetes.default.svc --service-account-key-file tls.crt \
    --service-account-signing-key-file tls.key --service-cluster-ip-range 10.89.0.0/16 \
    --kubelet-preferred-address-types InternalIP --allow-privileged
}

# native_node is the first process in the cluster's namespaces.
native_node() {
  local config=(--kubeconfig kubeconfig.inside) quick=(--leader-elect=false --secure-port 0 --kube-api-qps 500 --kube-api-burst 1000)
  isolate
  keep registry ./registry "$(command -v busybox)"
  keep containerd containerd --config containerd.toml
  serve_api
  until kubectl "${config[@]}" get --raw /readyz >/dev/null 2>&1; do sleep 0.3; done
  keep controllers kube-controller-manager "${config[@]}" "${quick[@]}" --root-ca-file tls.crt
  keep scheduler kube-scheduler "${config[@]}" "${quick[@]}"
  # If the kubelet collects garbage just as a container restarts, it counts the new container as dead, and drops the
  # previous run with its log. A minimum age keeps that from happening to a test.
  keep kubelet kubelet "${config[@]}" --config kubelet.yaml --node-ip $NODE_IP --root-dir "$TEST_CLUSTER/kubelet" \
    --minimum-container-ttl-duration 1m
  wait
}
