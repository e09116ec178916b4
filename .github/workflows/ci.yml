name: ci
on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with: {persist-credentials: false}
      - uses: actions/setup-go@v6
        with: {go-version-file: go.mod}
      - uses: mamba-org/setup-micromamba@v2
      - run: make lint

  test:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
        with: {persist-credentials: false}
      - uses: actions/setup-go@v6
        with: {go-version-file: go.mod}
      - run: make test mutate # on kind, since Docker answers here

  action:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with: {persist-credentials: false}
      - uses: actions/setup-go@v6
        with: {go-version-file: go.mod}
      - uses: helm/kind-action@v1
      - run: |
          kubectl create deployment web --image=busybox:1.36 -- sleep 3600
          kubectl create job broken --image=busybox:1.36 -- sh -c 'echo no database; exit 1'
          kubectl patch job broken -p '{"spec": {"backoffLimit": 0}}'
      - id: web
        uses: ./
        with:
          targets: deploy/web
      - id: broken
        uses: ./
        continue-on-error: true
        with:
          targets: job/broken
      - run: test "$RESULTS" = "met failed BackoffLimitExceeded"
        env:
          RESULTS: ${{ steps.web.outputs.result }} ${{ steps.broken.outputs.result }} ${{ steps.broken.outputs.reason }}

  launcher:
    strategy:
      matrix:
        os: [macos-latest, windows-latest, ubuntu-24.04-arm]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
        with: {persist-credentials: false}
      - uses: actions/setup-go@v6
        with: {go-version-file: go.mod}
      - uses: ./
        with:
          local: true
          manifests: internal/check/testdata/deployment-ready.json
