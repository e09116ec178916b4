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
sboms:
  - artifacts: archive
checksum:
  name_template: checksums.txt

dockers:
  - image_templates: ["{{ .Env.IMAGE }}:{{ .Version }}-amd64"]
    use: buildx
    goarch: amd64
    extra_files: [go.mod, go.sum, cmd, internal]
    build_flag_templates:
      - --platform=linux/amd64
      - --pull # the newest patch of Go
      - --provenance=false # it would make the image a list, which a manifest cannot hold
      - --label=org.opencontainers.image.source={{ .GitURL }}
  - image_templates: ["{{ .Env.IMAGE }}:{{ .Version }}-arm64"]
    use: buildx
    goarch: arm64
    extra_files: [go.mod, go.sum, cmd, internal]
    build_flag_templates:
      - --platform=linux/arm64
      - --pull # the newest patch of Go
      - --provenance=false # it would make the image a list, which a manifest cannot hold
      - --label=org.opencontainers.image.source={{ .GitURL }}
  - image_templates: ["{{ .Env.IMAGE }}:{{ .Version }}-git-amd64"]
    use: buildx
    goarch: amd64
    extra_files: [go.mod, go.sum, cmd, internal]
    build_flag_templates:
      - --platform=linux/amd64
      - --target=with-git
      - --pull
      - --provenance=false
      - --label=org.opencontainers.image.source={{ .GitURL }}
  - image_templates: ["{{ .Env.IMAGE }}:{{ .Version }}-git-arm64"]
    use: buildx
    goarch: arm64
    extra_files: [go.mod, go.sum, cmd, internal]
    build_flag_templates:
      - --platform=linux/arm64
      - --target=with-git
      - --pull
      - --provenance=false
      - --label=org.opencontainers.image.source={{ .GitURL }}
docker_manifests:
  - name_template: "{{ .Env.IMAGE }}:{{ .Version }}"
    image_templates: &images ["{{ .Env.IMAGE }}:{{ .Version }}-amd64", "{{ .Env.IMAGE }}:{{ .Version }}-arm64"]
  - name_template: "{{ .Env.IMAGE }}:{{ .Major }}"
    image_templates: *images
    skip_push: auto # not for a prerelease
  - name_template: "{{ .Env.IMAGE }}:{{ .Version }}-git"
    image_templates: &gitImages ["{{ .Env.IMAGE }}:{{ .Version }}-git-amd64", "{{ .Env.IMAGE }}:{{ .Version }}-git-arm64"]
  - name_template: "{{ .Env.IMAGE }}:{{ .Major }}-git"
    image_templates: *gitImages
    skip_push: auto

release:
  prerelease: auto
