#!/usr/bin/env bash
# Finds kubewait and becomes it, since the runner signals only this process. In order: the binary that the user names,
# the release of this action's own version, a build of this action's source.
set -euo pipefail

root=${GITHUB_ACTION_PATH//\\//}
version=$(tr -d '[:space:]' <"$root/internal/version/VERSION")

# end RESULT REASON MESSAGE CODE: sets the outputs that the binary would have. MESSAGE is never a user's text.
end() {
  {
    printf 'result=%s\nreason=%s\nmessage=%s\nmatched=[]\nfailed=[]\nvalues={}\ncount=0\n' "$1" "$2" "$3"
    printf 'status={"schemaVersion":1,"result":"%s","reason":"%s","message":"%s","elapsedSeconds":0,"objects":[]}\n' "$1" "$2" "$3"
  } >>"${GITHUB_OUTPUT:-/dev/null}"
  echo "::error title=kubewait::$3" >&2
  exit "$4"
}

# interruptible COMMAND...: bash runs a trap only between commands, or in `wait`.
interruptible() {
  "$@" &
  wait $!
}
trap 'kill $! 2>/dev/null || true; end cancelled Cancelled "the wait was cancelled" 130' INT TERM

# Both streams go to the step's log. As one, they keep their order, which the runner's commands depend on.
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

fetch() { interruptible curl --fail --silent --show-error --location --retry 3 --connect-timeout 10 --max-time 120 --output "$work/$1" "$release/$1"; }
sha256() { if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d' ' -f1; }

# The runner unpacks an action at _actions/OWNER/REPOSITORY/REF; `uses: ./` is elsewhere. In a composite, the
# github.action_repository context can name another action.
if [[ $version != *-dev && -n $os && -n $arch && $root =~ /_actions/([^/]+/[^/]+)/ ]]; then
  release=$GITHUB_SERVER_URL/${BASH_REMATCH[1]}/releases/download/v$version
  cache=${RUNNER_TOOL_CACHE//\\//}/kubewait/${BASH_REMATCH[1]}/$version/$arch
  archive=kubewait_${version}_${os}_$arch.tar.gz
  [[ ! -x $cache/kubewait$suffix ]] || start "$cache/kubewait$suffix"
  if fetch checksums.txt && fetch "$archive"; then
    [[ $(sha256 <"$work/$archive") == "$(awk -v name="$archive" '$2 == name { print $1 }' "$work/checksums.txt")" ]] ||
      end error ChecksumMismatch "the download of $archive does not match the checksum in its release, so it is not run" 4
    (cd "$work" && tar -xzf "$archive" "kubewait$suffix")
    # Jobs can share the cache, so the file takes its name only when it is whole. A read-only cache is no error.
    { mkdir -p "$cache" && cp "$work/kubewait$suffix" "$cache/${work##*/}" && mv "$cache/${work##*/}" "$cache/kubewait$suffix"; } 2>/dev/null || true
    start "$work/kubewait$suffix"
  fi
  echo "release v$version could not be downloaded" >&2
fi

command -v go >/dev/null ||
  end error NoBinary "kubewait $version has to be built here, and the runner has no Go: add actions/setup-go before this step, or set binary" 4
echo "building kubewait $version from the action's source" >&2
interruptible env GOOS= GOARCH= GOFLAGS= GOWORK=off GOTOOLCHAIN=auto CGO_ENABLED=0 \
  go build -C "$root" -buildvcs=false -o "$work/kubewait$suffix" ./cmd/kubewait ||
  end error NoBinary "kubewait $version could not be built from source: see the log above" 4
start "$work/kubewait$suffix"
