package git

import (
	"os/exec"
	"syscall"
)

// detach starts a command with no console, so that ssh cannot prompt.
func detach(cmd *exec.Cmd) {
	const detachedProcess = 0x8
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: detachedProcess}
}
