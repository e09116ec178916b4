# shellcheck shell=bash
# Installs the programs that the tests need. Those from conda-forge and Go go into the user's cache.

TOOLS=${TEST_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/kubewait-tools}

die() {
  echo "$*" >&2
  exit 1
}

# conda_tools FOLDER PACKAGE...: puts the packages' programs on the PATH.
conda_tools() {
  local prefix=$TOOLS/$1
  shift
  if [[ $(cat "$prefix/.packages" 2>/dev/null) != "$*" ]]; then
    command -v micromamba >/dev/null || die "install micromamba (https://mamba.readthedocs.io), which fetches: $*"
    echo "installing $*" >&2
    rm -rf "$prefix"
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2
    echo "$*" >"$prefix/.packages"
  fi
  export PATH=$prefix/bin:$PATH
}

# debian_tools PACKAGE...
debian_tools() {
  if ! dpkg -s "$@" >/dev/null 2>&1; then
    [[ $EUID == 0 ]] || die "install these Debian packages: $*"
    echo "installing $*" >&2
    { apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@"; } >/dev/null
  fi
}

# go_tool NAME PACKAGE VERSION: builds in a module of its own, which also suits those that `go install` refuses.
go_tool() {
  local bin=$TOOLS/$1-$3 work
  if [[ ! -x $bin/$1 ]]; then
    echo "building $1 $3" >&2
    work=$(mktemp -d)
    (cd "$work" && go mod init tool && go get -tool "$2@$3" && go build -o "$bin/$1" "$2") >"$work/log" 2>&1 || die "$(cat "$work/log")"
    rm -rf "$work"
  fi
  export PATH=$bin:$PATH
}

# go_controller NAME MODULE VERSION [PACKAGE [CRDS]]: like go_tool, for a program that builds only with the versions that its
# own go.mod pins. It is not optimised, since that builds much sooner. CRDS is a pattern of files in the module, which are
# kept in the folder crds beside the program. It needs jq.
go_controller() {
  local bin=$TOOLS/$1-$3 package=$2${4:-} work
  if [[ ! -x $bin/$1 ]]; then
    echo "building $1 $3, which can take several minutes" >&2
    work=$(mktemp -d)
    (
      cd "$work" && go mod init tool &&
        go mod edit -json "$(go list -m -f '{{.GoMod}}' "$2@$3")" |
        jq -r '.Replace[]? | select(.New.Version) | "-replace=\(.Old.Path)=\(.New.Path)@\(.New.Version)"' |
          xargs -r go mod edit &&
        go get -tool "$package@$3" &&
        { [[ -z ${5:-} ]] || compgen -G "$(go list -m -f '{{.Dir}}' "$2")/$5" | xargs install -D -m 644 -t "$bin/crds"; } &&
        CGO_ENABLED=0 go build -gcflags='all=-N -l' -ldflags='-s -w' -o "$bin/$1" "$package"
    ) >"$work/log" 2>&1 || die "$(cat "$work/log")"
    rm -rf "$work"
  fi
  export PATH=$bin:$PATH
}
