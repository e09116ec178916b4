# shellcheck shell=bash
# The cluster in Docker, by kind.

name=$(basename "$TEST_CLUSTER" | tr '.[:upper:]' '-[:lower:]')
manifests=/etc/kubernetes/manifests

cluster_up() {
  local image=kindest/node:v$KUBERNETES
  [[ $KUBERNETES != 1.34.3 ]] || image+=@sha256:08497ee19eace7b4b5348db5c6a1591d7752b164530a36f855cb0f2bdcbadd48
  command -v kubectl >/dev/null || die "install kubectl: https://kubernetes.io/docs/tasks/tools/"
  go_tool kind sigs.k8s.io/kind v0.33.0
  kind create cluster --name "$name" --image "$image" --kubeconfig "$KUBECONFIG" --wait 3m
}

cluster_down() {
  ! command -v kind >/dev/null || kind delete cluster --name "$name" --kubeconfig "$KUBECONFIG"
}

api_stop() {
  docker exec "$name-control-plane" sh -c "mv $manifests/kube-apiserver.yaml /root/ && crictl ps -q --name kube-apiserver | xargs -r crictl stop --timeout 0"
}

api_start() {
  docker exec "$name-control-plane" mv /root/kube-apiserver.yaml "$manifests/"
}
