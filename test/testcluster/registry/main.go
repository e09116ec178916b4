// Command registry serves the native test cluster one busybox image under every name. A name with "missing" in it is
// not found.
package main

import (
	"archive/tar"
	"bytes"
	"crypto/sha256"
	"fmt"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path"
	"runtime"
	"strconv"
	"strings"
)

const oci = "application/vnd.oci.image"

func main() {
	files, err := layer(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	blobs := map[string][]byte{}
	store := func(data []byte, media string) (descriptor string) {
		blobs[digest(data)] = data
		return fmt.Sprintf(`{"mediaType": %q, "digest": %q, "size": %d}`, oci+media, digest(data), len(data))
	}
	config := fmt.Appendf(nil, `{"architecture": %q, "os": "linux", "rootfs": {"type": "layers", "diff_ids": [%q]},
		"config": {"Env": ["PATH=/bin"], "Cmd": ["sh", "-c", "trap 'exit 0' TERM; sleep 2147483647 & wait"]}}`, runtime.GOARCH, digest(files))
	manifest := fmt.Appendf(nil, `{"schemaVersion": 2, "mediaType": %q, "config": %s, "layers": [%s]}`,
		oci+".manifest.v1+json", store(config, ".config.v1+json"), store(files, ".layer.v1.tar"))

	log.Fatal(http.ListenAndServe("127.0.0.1:5000", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, media := blobs[path.Base(r.URL.Path)], "application/octet-stream"
		if strings.Contains(r.URL.Path, "/manifests/") {
			body, media = manifest, oci+".manifest.v1+json"
		}
		if body == nil || strings.Contains(r.URL.Path, "missing") {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", media)
		w.Header().Set("Docker-Content-Digest", digest(body))
		w.Header().Set("Content-Length", strconv.Itoa(len(body)))
		_, _ = w.Write(body)
	})))
}

func digest(data []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(data)) }

func layer(busybox string) ([]byte, error) {
	program, err := os.ReadFile(busybox)
	if err != nil {
		return nil, err
	}
	applets, err := exec.Command(busybox, "--list").Output()
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	w := tar.NewWriter(&out) // it keeps its first error for Close
	_ = w.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: "bin", Mode: 0o755})
	_ = w.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: "tmp", Mode: 0o1777})
	_ = w.WriteHeader(&tar.Header{Name: "bin/busybox", Mode: 0o755, Size: int64(len(program))})
	_, _ = w.Write(program)
	for applet := range strings.FieldsSeq(string(applets)) {
		if applet != "busybox" {
			_ = w.WriteHeader(&tar.Header{Typeflag: tar.TypeSymlink, Name: "bin/" + applet, Linkname: "busybox"})
		}
	}
	err = w.Close()
	return out.Bytes(), err
}
