#!/usr/bin/env bash
# For each archive of a release, prints the checksum of the binary in it and the archive's name. The output is
# internal/action/checksums.txt, by which a pinned action checks its cached binary without unpacking an archive.
set -euo pipefail

for archive; do
  checksum=$(tar -xzOf "$archive" --wildcards 'kubewait*' | sha256sum)
  echo "${checksum%% *}  ${archive##*/}"
done
