package manifest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/kubewait/kubewait/internal/quote"
)

func isURL(source string) bool {
	return strings.HasPrefix(strings.ToLower(source), "http://") || strings.HasPrefix(strings.ToLower(source), "https://")
}

// describe names sources without the credentials that a URL can hold.
func describe(sources []string) string {
	var names []string
	for _, source := range sources {
		switch address, err := url.Parse(source); {
		case source == "-":
			source = "standard input"
		case isURL(source) && err != nil:
			source = "a malformed URL"
		case isURL(source):
			source = quote.Address(address)
		}
		names = append(names, source)
	}
	return strings.Join(names, ", ")
}

func (r *Reader) source(ctx context.Context, source string, recursive bool) error {
	switch {
	case source == "-" && r.stdinRead:
		return errors.New("standard input can be given only once")
	case source == "-":
		r.stdinRead = true
		return r.read(describe([]string{source}), r.Stdin)
	case isURL(source):
		return r.download(ctx, source)
	}
	paths := []string{source}
	info, err := os.Stat(source)
	r.inFolderOrGlob = err != nil || info.IsDir()
	defer func() { r.inFolderOrGlob = false }()
	if err != nil {
		switch paths, _ = doublestar.FilepathGlob(source); {
		case len(paths) > 0:
			slices.Sort(paths)
		case strings.Contains(source, ","): // kubectl's -f a.yaml,b.yaml
			for part := range strings.SplitSeq(source, ",") {
				if err := r.source(ctx, strings.TrimSpace(part), recursive); err != nil {
					return err
				}
			}
			return nil
		default:
			return fmt.Errorf("%q: %w; give a file, a folder, a glob such as k8s/*.yaml, a URL, or - for standard input", source, errors.Unwrap(err))
		}
	}
	for _, path := range paths {
		if err := r.path(path, recursive); err != nil {
			return err
		}
	}
	return nil
}

func (r *Reader) path(root string, recursive bool) error {
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return r.file(root)
	}
	return fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", root, err)
		case entry.IsDir() && path != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case entry.IsDir() && path != "." && !recursive: // as kubectl apply does, and kubectl wait does not
			r.Warnings = append(r.Warnings, fmt.Sprintf("the folder %s is not read; set recursive (-R) to wait for its objects too", filepath.Join(root, path)))
			return fs.SkipDir
		case slices.Contains([]string{"kustomization.yaml", "kustomization.yml", "Kustomization"}, entry.Name()):
			r.Kustomizations = append(r.Kustomizations, filepath.Join(root, filepath.Dir(path)))
		}
		if entry.IsDir() || !slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path))) {
			return nil
		}
		return r.file(filepath.Join(root, path))
	})
}

func (r *Reader) file(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	return r.read(path, f)
}

func (r *Reader) download(ctx context.Context, address string) error {
	name := describe([]string{address})
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return fmt.Errorf("%s: use a URL such as https://example.com/app.yaml", name)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return fmt.Errorf("%s: %w", name, errors.Unwrap(err)) // the wrapper repeats the URL with its query
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", name, response.Status)
	}
	return r.read(name, response.Body)
}

func (r *Reader) read(name string, from io.Reader) error {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(from, unicode.BOMOverride(transform.Nop)), int64(MaxBytes-r.bytes+1)))
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if r.bytes += len(text); r.bytes > MaxBytes {
		return fmt.Errorf("%s: the manifests are larger than %d MiB, which is the limit", name, MaxBytes>>20)
	}
	// "\n\uFEFF" occurs where cat has joined files that start with a byte order mark.
	for _, lineEnd := range []string{"\r\n", "\r", "\n\uFEFF"} {
		if bytes.Contains(text, []byte(lineEnd)) {
			text = bytes.ReplaceAll(text, []byte(lineEnd), []byte("\n"))
		}
	}
	return r.parse(name, blankToolOutput(text))
}
