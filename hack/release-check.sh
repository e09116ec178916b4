#!/usr/bin/env bash
# Checks .goreleaser.yaml and builds every archive of a release, without publishing. It needs goreleaser and syft.
set -euo pipefail

# goreleaser reads the repository's owner and name from its remote, which a local copy lacks. So git is shown one.
remote=$(git ls-remote --get-url 2>/dev/null) || remote=
export GIT_CONFIG_COUNT=1 GIT_CONFIG_VALUE_0=${remote:-https://github.com/OWNER/kubewait} GIT_CONFIG_KEY_0=remote.origin.url
[[ -z $remote ]] || GIT_CONFIG_KEY_0=url.https://github.com/OWNER/kubewait.insteadOf

export IMAGE=ghcr.io/owner/kubewait
goreleaser check
goreleaser release --snapshot --clean --skip=docker --parallelism=1 --timeout=60m
[[ $(grep -c '\.tar\.gz$' dist/checksums.txt) == 6 && $(grep -c '\.sbom\.json$' dist/checksums.txt) == 6 ]]
hack/binary-checksums.sh dist/*.tar.gz
