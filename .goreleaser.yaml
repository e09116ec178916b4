version: 2
project_name: kubewait

builds:
  - main: ./cmd/kubewait
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: [-s -w] # the version comes from internal/version/VERSION
    mod_timestamp: "{{ .CommitTimestamp }}"

# internal/action/launch.sh depends on these two names.
archives:
  - formats: [tar.gz]
    name_template: "kubewait_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
checksum:
  name_template: checksums.txt

dockers_v2:
  - images: ["{{ .Env.IMAGE }}"]
    tags:
      - "{{ .Version }}"
      - "{{ if not .Prerelease }}{{ .Major }}{{ end }}"
      - "{{ if not .Prerelease }}latest{{ end }}"
    platforms: [linux/amd64, linux/arm64]
    extra_files: [go.mod, go.sum, cmd, internal]
    labels:
      org.opencontainers.image.source: "{{ .GitURL }}"
      org.opencontainers.image.version: "{{ .Version }}"
docker_digest:
  name_template: digests.txt

release:
  prerelease: auto
