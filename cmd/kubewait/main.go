// Command kubewait waits until Kubernetes objects are really ready, and says why when they are not.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"

	"github.com/kubewait/kubewait/internal/cli"
)

func main() {
	tuneGarbageCollector()
	klog.SetLogger(logr.Discard()) // client-go would write past the sanitiser
	cancelling := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		cancelling = append(cancelling, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), cancelling...)
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a closed log must not end the process before its reports
	code := cli.Run(ctx, cli.Process{Args: os.Args[1:], Environ: os.Environ(), Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr})
	stop()
	os.Exit(code)
}

// tuneGarbageCollector puts the first collection off until the heap has 16 MB, since most waits end before that. It also
// sets a soft limit, which only the largest inputs come near.
func tuneGarbageCollector() {
	debug.SetMemoryLimit(450 << 20)
	usual := debug.SetGCPercent(400)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
