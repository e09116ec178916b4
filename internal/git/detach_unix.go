//go:build unix

package git

import (
	"os/exec"
	"syscall"
)

// detach takes the terminal from a command, so that ssh cannot prompt on it, and has its helpers ended with it.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
