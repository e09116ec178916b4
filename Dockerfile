ARG GO_IMAGE=golang:1.26-alpine
# GitLab runs a job's script with the image's sh, and needs its grep.
ARG BASE_IMAGE=busybox:1.37-musl
# The target with-git takes Debian's git from this image.
ARG GIT_IMAGE=buildpack-deps:bookworm-scm

FROM --platform=$BUILDPLATFORM $GO_IMAGE AS build
WORKDIR /src
COPY go.mod go.sum ./
COPY cmd cmd
COPY internal internal
ARG TARGETOS
ARG TARGETARCH
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -ldflags='-s -w' -o /kubewait ./cmd/kubewait

FROM $BASE_IMAGE AS plain
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /kubewait /usr/local/bin/
# No USER: a `uses: docker://` step must be root to write its outputs. Any other user works with `docker run --user`.
ENTRYPOINT ["/usr/local/bin/kubewait"]

FROM $GIT_IMAGE AS git
COPY --from=plain / /out
RUN programs="/usr/bin/git /usr/lib/git-core/git-remote-http" && \
    cp --parents --dereference $programs $(ldd $programs | grep -o '/[^ ]*\.so[^ ]*' | sort -u) /out && \
    ln -s git-remote-http /out/usr/lib/git-core/git-remote-https && ln -s git /out/usr/bin/git-upload-pack

# For allow-later-commits. Its git fetches over HTTPS, and has no ssh.
FROM scratch AS with-git
COPY --from=git /out /
ENV PATH=/usr/local/bin:/usr/bin:/bin
ENTRYPOINT ["/usr/local/bin/kubewait"]

# The last stage is the default target.
FROM plain
