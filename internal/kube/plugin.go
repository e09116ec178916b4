package kube

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/transport"
)

// transportConfig builds the transport settings, with a credential plugin's standard error redirected to a pipe. It
// also returns the pipe. By default client-go gives the plugin os.Stderr, where the plugin could forge a CI command, or
// keep the step's log open by hanging.
func transportConfig(config *rest.Config, pluginOutput func(string)) (_ *transport.Config, pipe os.FileInfo, _ error) {
	if config.ExecProvider == nil {
		settings, err := config.TransportConfig()
		return settings, nil, err
	}
	r, w, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	go func() {
		for lines := bufio.NewScanner(r); lines.Scan(); {
			pluginOutput(lines.Text())
		}
	}()
	stderr := os.Stderr
	defer func() { os.Stderr = stderr }()
	os.Stderr = w
	pipe, _ = w.Stat() // on failure, EndPlugin just does nothing
	settings, err := config.TransportConfig()
	return settings, pipe, err
}

// EndPlugin kills a credential plugin that is still running, and the plugin's descendants. client-go does not expose
// the process, so EndPlugin searches Linux's /proc for the child process whose standard error is the plugin's pipe.
func (c *Client) EndPlugin() {
	if c.pluginPipe == nil {
		return
	}
	children := childProcesses()
	var kill func(pid int)
	kill = func(pid int) {
		if process, err := os.FindProcess(pid); err == nil {
			_ = process.Kill() // it may have just ended
		}
		for _, child := range children[pid] {
			kill(child)
		}
	}
	for _, pid := range children[os.Getpid()] {
		if stderr, err := os.Stat(fmt.Sprintf("/proc/%d/fd/2", pid)); err == nil && os.SameFile(stderr, c.pluginPipe) {
			kill(pid)
		}
	}
}

// childProcesses returns the IDs of all processes, grouped by their parent's ID.
func childProcesses() map[int][]int {
	children := map[int][]int{}
	paths, _ := filepath.Glob("/proc/[0-9]*/status") // the pattern is well formed
	for _, path := range paths {
		status, _ := os.ReadFile(path) // a process that has ended has no parent
		_, rest, _ := strings.Cut(string(status), "\nPPid:\t")
		digits, _, _ := strings.Cut(rest, "\n")
		parent, _ := strconv.Atoi(digits)
		pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
		children[parent] = append(children[parent], pid)
	}
	return children
}
