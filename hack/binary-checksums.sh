#!/usr/bin/env bash
# For each archive of a release, prints the checksum of the binary in it and the archive's name. The output is
# internal/action/checksums.txt, by which a pinned action checks its cached binary without unpacking an archive.
set -euo pipefail

for archive; do
  binary=kubewait
  [[ $archive != *_windows_* ]] || binary=kubewait.exe
  checksum=$(tar -xzOf "$archive" "$binary" | sha256sum)
  echo "${checksum%% *}  ${archive##*/}"
done
