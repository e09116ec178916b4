version: "2"
run:
  build-tags: [clients, gitops, record, latency]
  timeout: 20m
linters:
  default: standard
  enable: [bodyclose, copyloopvar, durationcheck, errorlint, gocritic, misspell, nilerr, nolintlint, revive, unconvert, unparam, usestdlibvars]
  settings:
    misspell:
      ignore-rules: [cancelled]
  exclusions:
    rules:
      - path: _test\.go
        linters: [unparam]
      - path: (test/(e2e|virtual|clients|gitops)|hack/record)/ # scenarios read better with the object builders unqualified
        text: dot[- ]imports
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/kubewait/kubewait]
