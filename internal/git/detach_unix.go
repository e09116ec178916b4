//go:build unix

package git

import (
	"os/exec"
	"syscall"
)

// detach starts a command in a new session, so that ssh has no terminal to prompt on. Cancelling the command kills its
// whole process group.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
