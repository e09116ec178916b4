package manifest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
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
		return fmt.Errorf("%s: %w: %s", name, err, strings.ReplaceAll(strings.TrimSpace(stderr.String()), folder, name))
	}
	return readErr
}
