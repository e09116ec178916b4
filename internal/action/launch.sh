#!/usr/bin/env bash
# Finds kubewait and execs it, since the runner sends signals only to this process. It tries, in order: the binary that
# the user names, the release of this action's own version, and a build of this action's source. It needs bash, and then
# either curl, tar and openssl or sha256sum, or Go. Inputs reach the binary as environment variables, never as script
# text.
set -euo pipefail

token=${INPUT_GITHUB_TOKEN:-${WORKFLOW_TOKEN:-}}
unset INPUT_GITHUB_TOKEN WORKFLOW_TOKEN # kubewait and its credential plugins have no use for them

root=${GITHUB_ACTION_PATH//\\//}
version=$(tr -d '[:space:]' <"$root/internal/version/VERSION")

# end RESULT REASON MESSAGE CODE: writes the outputs that the binary would have written, and exits. MESSAGE is not
# escaped, so it must never contain a user's text.
end() {
  {
    printf 'result=%s\nreason=%s\nmessage=%s\nmatched=[]\nfailed=[]\nunchecked=[]\nvalues={}\ncount=0\n' "$1" "$2" "$3"
    printf 'status={"schemaVersion":1,"result":"%s","reason":"%s","message":"%s","elapsedSeconds":0,"objects":[],"unchecked":[]}\n' "$1" "$2" "$3"
  } >>"${GITHUB_OUTPUT:-/dev/null}"
  echo "::error title=kubewait::$3" >&2
  exit "$4"
}

# interruptible COMMAND...: runs a command so that a signal can interrupt it. Bash runs a trap only between commands, or
# during `wait`.
interruptible() {
  "$@" &
  wait $!
}
trap 'kill $! 2>/dev/null || true; end cancelled Cancelled "the wait was cancelled" 130' INT TERM

# Standard output and standard error both go to the step's log. Merging them keeps their order, which workflow commands
# depend on.
start() { exec "$1" >&2; }

if [[ -n ${KUBEWAIT_BINARY:-} || -n ${INPUT_BINARY:-} ]]; then
  binary=$(command -v -- "${INPUT_BINARY:-$KUBEWAIT_BINARY}") && [[ -x $binary ]] ||
    end invalid InvalidInput "binary: it is neither an executable file nor a program on the PATH" 2
  start "$binary"
fi

suffix=
case $RUNNER_OS in
  Linux) os=linux ;;
  macOS) os=darwin ;;
  Windows) os=windows suffix=.exe ;;
  *) os= ;;
esac
case $RUNNER_ARCH in
  X64) arch=amd64 ;;
  ARM64) arch=arm64 ;;
  *) arch= ;;
esac
work=$(mktemp -d "${RUNNER_TEMP//\\//}/kubewait.XXXXXX")

# openssl comes first because macOS has no sha256sum, and Debian's is several times slower.
sha256() { if command -v openssl >/dev/null; then openssl dgst -sha256 -r; else sha256sum; fi | cut -d' ' -f1; }

# get FILE URL [CURL OPTION...]
get() { interruptible curl --fail --silent --show-error --location --retry 3 --connect-timeout 10 --max-time 120 --output "$work/$1" "${@:3}" "$2"; }

# is_release: whether the files are a list of checksums and gzip data, and not, say, a sign-in page that came with a 200.
is_release() { ! grep -qi '<html\|<!doctype' "$work/checksums.txt" && [[ $(od -An -tx1 -N2 "$work/$archive" | tr -d ' \n') == 1f8b ]]; }

# fetch_public SERVER
fetch_public() {
  local release=$1/$repository/releases/download/v$version
  get checksums.txt "$release/checksums.txt" && get "$archive" "$release/$archive" && is_release
}

# In a private repository and on Enterprise Server, assets can be downloaded only through the API. The token is passed
# in a file to keep it out of the process list, and curl does not forward it to another host. This function and
# fetch_through_connect have been tested only against a stand-in server.
fetch_by_api() {
  local api=${GITHUB_API_URL:-}/repos/$repository/releases name id
  [[ -n $token && -n ${GITHUB_API_URL:-} ]] || return 1
  echo "Authorization: Bearer $token" >"$work/header"
  get release.json "$api/tags/v$version" --header "@$work/header" || return 1
  for name in checksums.txt "$archive"; do
    # An asset's name follows its URL, which ends in its id.
    id=$(grep -oE '/releases/assets/[0-9]+"|"name": *"[^"]*"' "$work/release.json" | grep -B1 -F "\"$name\"" | sed -n 's|.*/assets/\([0-9]*\)"|\1|p')
    [[ -n $id ]] && get "$name" "$api/assets/$id" --header "@$work/header" --header 'Accept: application/octet-stream' || return 1
  done
  is_release
}

# Under GitHub Connect the action comes from github.com, and the job's own server does not have the release. Anyone
# could own a repository of the same name on github.com. So github.com is tried, with no token, only for kubewait's own
# repository or for a binary whose checksum is pinned.
fetch_through_connect() {
  [[ $GITHUB_SERVER_URL != https://github.com ]] || return 1
  [[ -n $pinned ]] || grep -qixF OWNER/kubewait <<<"$repository" || return 1
  fetch_public https://github.com
}

# The runner unpacks an action at _actions/OWNER/REPOSITORY/REF; `uses: ./` is elsewhere. The path is parsed because, in
# a composite action, the github.action_repository context can name another action.
repository='' ref=''
if [[ $root =~ /_actions/([^/]+/[^/]+)/(.+)$ ]]; then repository=${BASH_REMATCH[1]} ref=${BASH_REMATCH[2]%/}; fi
archive=kubewait_${version}_${os}_$arch.tar.gz

# A release's assets can be replaced, including its checksums.txt. So an action that is pinned to a commit accepts only
# a binary whose checksum is in that commit. If the commit has no such checksum, its source is built.
pinned=
if [[ $ref =~ ^[0-9a-fA-F]{40,64}$ ]]; then
  pinned=$(tr -d '\r' <"$root/internal/action/checksums.txt" | awk -v name="$archive" '$2 == name { print $1 }')
  if [[ -z $pinned ]]; then
    echo "this commit names no binary for $archive" >&2
    repository=
  fi
fi

if [[ $version != *-dev && -n $os && -n $arch && -n $repository ]]; then
  cache=${RUNNER_TOOL_CACHE//\\//}/kubewait/$repository/$version/$arch
  binary=$work/kubewait$suffix
  if [[ -x $cache/kubewait$suffix ]]; then
    [[ -n $pinned ]] || start "$cache/kubewait$suffix"
    # A pinned action does not trust the cache either. It checks a copy of its own, and runs that.
    if cp "$cache/kubewait$suffix" "$binary" && [[ $(sha256 <"$binary") == "$pinned" ]]; then start "$binary"; fi
    rm -f "$binary"
  fi
  for tool in curl tar; do
    command -v $tool >/dev/null || end error NoBinary "the action needs $tool to fetch kubewait: install it, or set binary" 4
  done
  fetched=true
  fetch_public "$GITHUB_SERVER_URL" || fetch_by_api || fetch_through_connect || fetched=
  rm -f "$work/header"
  if [[ -n $fetched ]]; then
    # A checksum mismatch is an error, and never a reason to fall back to a build.
    [[ $(sha256 <"$work/$archive") == "$(awk -v name="$archive" '$2 == name { print $1 }' "$work/checksums.txt")" ]] ||
      end error ChecksumMismatch "the download of $archive does not match the checksum in its release, so it is not run" 4
    tar -xzOf - "kubewait$suffix" <"$work/$archive" >"$binary" || end error NoBinary "$archive has no kubewait$suffix" 4
    [[ -z $pinned || $(sha256 <"$binary") == "$pinned" ]] ||
      end error ChecksumMismatch "the binary in $archive does not match the checksum in the commit that pins the release, so it is not run" 4
    chmod +x "$binary"
    # Jobs can share the cache, so the binary is copied under a temporary name and then renamed. A read-only cache is
    # not an error.
    { mkdir -p "$cache" && cp "$binary" "$cache/${work##*/}" && mv "$cache/${work##*/}" "$cache/kubewait$suffix"; } 2>/dev/null || true
    start "$binary"
  fi
  echo "release v$version could not be downloaded; if its repository is private, set github-token to one that can read it" >&2
fi

command -v go >/dev/null ||
  end error NoBinary "kubewait $version has to be built here, and the runner has no Go: add actions/setup-go before this step, or set binary" 4
echo "building kubewait $version from the action's source" >&2
interruptible env GOOS= GOARCH= GOFLAGS= GOWORK=off GOTOOLCHAIN=auto CGO_ENABLED=0 \
  go build -C "$root" -buildvcs=false -o "$work/kubewait$suffix" ./cmd/kubewait ||
  end error NoBinary "kubewait $version could not be built from source: see the log above" 4
start "$work/kubewait$suffix"
