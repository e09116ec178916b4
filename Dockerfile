ARG GO_IMAGE=golang:1.26-alpine
# GitLab runs a job's script with the image's sh, and needs its grep.
ARG BASE_IMAGE=busybox:1.37-musl

FROM --platform=$BUILDPLATFORM $GO_IMAGE AS build
WORKDIR /src
COPY go.mod go.sum ./
COPY cmd cmd
COPY internal internal
ARG TARGETOS
ARG TARGETARCH
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -ldflags='-s -w' -o /kubewait ./cmd/kubewait

FROM $BASE_IMAGE
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /kubewait /usr/local/bin/
# No USER: a `uses: docker://` step must be root to write its outputs. Any other user works with `docker run --user`.
ENTRYPOINT ["/usr/local/bin/kubewait"]
