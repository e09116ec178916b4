package manifest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/quote"
)

// Build returns the objects that kustomize makes of each folder.
func (r *Reader) Build(ctx context.Context, folders []string) ([]Entry, error) {
	r.entries = nil
	for _, folder := range folders {
		before := r.objects
		if err := r.build(ctx, folder); err != nil {
			return nil, fmt.Errorf("kustomize: %w", err)
		}
		if r.objects == before {
			return nil, fmt.Errorf("kustomize: %s builds no object", describe([]string{folder}))
		}
	}
	return r.entries, nil
}

func (r *Reader) build(ctx context.Context, folder string) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	cmd := exec.CommandContext(ctx, "kustomize", "build", "--", folder)
	if cmd.Err != nil {
		cmd = exec.CommandContext(ctx, "kubectl", "kustomize", "--", folder)
	}
	if cmd.Err != nil {
		return errors.New("neither kustomize nor kubectl is on the PATH; install one, or build in an earlier step and give the result as manifests")
	}
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	name := describe([]string{folder})
	readErr := r.read("the build of "+name, stdout)
	if readErr != nil {
		stop()
	}
	if err := cmd.Wait(); err != nil && readErr == nil {
		return fmt.Errorf("%s: %w: %s", name, err, quote.Message(strings.ReplaceAll(withoutWarnings(stderr.String()), folder, name)))
	}
	return readErr
}

// withoutWarnings drops the comments about deprecated fields that kustomize writes before its error.
func withoutWarnings(output string) string {
	return strings.Join(slices.DeleteFunc(strings.Split(output, "\n"), func(line string) bool { return strings.HasPrefix(line, "# Warning") }), "\n")
}
