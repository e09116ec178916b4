package git

import (
	"os/exec"
	"syscall"
)

// detach takes the console from a command, so that ssh cannot prompt on it.
func detach(cmd *exec.Cmd) {
	const detachedProcess = 0x8
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: detachedProcess}
}
