name: release
on:
  push:
    tags: ["v*.*.*"]

permissions: {}

jobs:
  release:
    runs-on: ubuntu-latest
    permissions:
      contents: write # the release, and the major tag
      packages: write # the image
      id-token: write # provenance
      attestations: write
    steps:
      - uses: actions/checkout@v5
        with: {fetch-depth: 0}
      - name: The tag is the committed version, by which the action finds its binary
        run: |
          test "$GITHUB_REF_NAME" = "v$(cat internal/version/VERSION)"
          echo "IMAGE=ghcr.io/${GITHUB_REPOSITORY,,}" >>"$GITHUB_ENV"
      - uses: actions/setup-go@v6
        with: {go-version: "1.26", check-latest: true, cache: false} # the newest patch, and not the one in go.mod
      - uses: anchore/sbom-action/download-syft@v0
      - uses: docker/setup-qemu-action@v3 # the image with git runs a command on each platform
      - uses: docker/setup-buildx-action@v3
      - uses: docker/login-action@v3
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - uses: goreleaser/goreleaser-action@v6
        with:
          version: v2.11.2 # the one that `make release-check` runs
          args: release --clean
        env:
          GITHUB_TOKEN: ${{ github.token }}
      - if: ${{ github.event.repository.private }}
        run: echo "::notice::This release has no build provenance, since in a private repository that needs GitHub Enterprise Cloud."
      - uses: actions/attest-build-provenance@v3
        if: ${{ !github.event.repository.private }}
        with: {subject-checksums: dist/checksums.txt}
      - id: image
        run: |
          for variant in "" -git; do
            echo "digest$variant=$(docker buildx imagetools inspect "$IMAGE:${GITHUB_REF_NAME#v}$variant" --format '{{json .Manifest}}' | jq -r .digest)"
          done >>"$GITHUB_OUTPUT"
      - uses: actions/attest-build-provenance@v3
        if: ${{ !github.event.repository.private }}
        with:
          subject-name: ${{ env.IMAGE }}
          subject-digest: ${{ steps.image.outputs.digest }}
          push-to-registry: true
      - uses: actions/attest-build-provenance@v3
        if: ${{ !github.event.repository.private }}
        with:
          subject-name: ${{ env.IMAGE }}
          subject-digest: ${{ steps.image.outputs.digest-git }}
          push-to-registry: true
      - name: Commit the binaries' checksums, which is the commit for users to pin
        run: |
          hack/binary-checksums.sh dist/*.tar.gz >internal/action/checksums.txt
          git -c user.name='github-actions[bot]' -c user.email='github-actions[bot]@users.noreply.github.com' \
            commit --message "Name the binaries of $GITHUB_REF_NAME" internal/action/checksums.txt
          git push origin "HEAD:refs/tags/pin-$GITHUB_REF_NAME"
          gh release edit "$GITHUB_REF_NAME" --notes "$(gh release view "$GITHUB_REF_NAME" --json body --jq .body)

          To pin this release: \`uses: $GITHUB_REPOSITORY@$(git rev-parse HEAD)\`"
        env:
          GH_TOKEN: ${{ github.token }}
      - name: Move the major tag
        if: ${{ !contains(github.ref_name, '-') }}
        run: |
          git tag --force "${GITHUB_REF_NAME%%.*}"
          git push --force origin "refs/tags/${GITHUB_REF_NAME%%.*}"
