// Package files reads the small files that inputs name, within a limit on their size.
package files

import (
	"fmt"
	"io"
	"os"
)

// MaxBytes is the limit for a kubeconfig, a certificate, a token, a template or a file of rules.
const MaxBytes = 16 << 20

// Read returns a file's contents. It also reads a pipe or a device, and refuses one that does not end.
func Read(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	data, err := io.ReadAll(io.LimitReader(f, MaxBytes+1))
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("%s is larger than %d MiB, which is the limit", path, MaxBytes>>20)
	}
	return data, err
}
