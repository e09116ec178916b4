#!/usr/bin/env bash
# Checks .goreleaser.yaml and builds every archive of a release, without publishing. It needs goreleaser.
set -euo pipefail

# goreleaser wants a remote, which a copy of the repository may lack.
if ! git remote get-url origin 2>/dev/null | grep -q github; then
  export GIT_CONFIG_COUNT=2 GIT_CONFIG_KEY_0=remote.release.url GIT_CONFIG_VALUE_0=https://github.com/OWNER/kubewait
  GIT_CONFIG_KEY_1="branch.$(git branch --show-current).remote"
  export GIT_CONFIG_KEY_1 GIT_CONFIG_VALUE_1=release
fi
export IMAGE=ghcr.io/owner/kubewait
goreleaser check
goreleaser release --snapshot --clean --skip=docker --parallelism=1 --timeout=60m
[[ $(wc -l <dist/checksums.txt) == 6 ]]
cat dist/checksums.txt
