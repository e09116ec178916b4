package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kubewait/kubewait/hack/runner"
	"github.com/kubewait/kubewait/test/testcluster"
)

type bench struct {
	*testcluster.Cluster
	binary, server, dir string
	bars                strings.Builder
	runner              runner.Runner
	// source and kustomization make or change one of Flux's objects.
	source, kustomization func(name string, fields testcluster.Fields)
}

func newBench(c *testcluster.Cluster, binary string) *bench {
	return &bench{
		Cluster: c, binary: must(filepath.Abs(binary)), server: c.Config.Host,
		dir: must(os.MkdirTemp(filepath.Dir(c.Kubeconfig), "bench")),
	}
}

// command gives its arguments for a server and the file of that server's certificate authority.
type command struct {
	name string
	args func(server, ca string) []string
}

func (b *bench) file(name string, data []byte) string {
	path := filepath.Join(b.dir, name)
	must(0, os.MkdirAll(filepath.Dir(path), 0o700))
	return must(path, os.WriteFile(path, data, 0o600))
}

func (b *bench) client(name, program, line string) command {
	return command{name, func(server, ca string) []string {
		// A new cache folder each time, as on a CI runner.
		return append([]string{program, "--kubeconfig", b.Kubeconfig, "--server", server, "--certificate-authority", ca,
			"--cache-dir", must(os.MkdirTemp(b.dir, "cache"))}, strings.Fields(line)...)
	}}
}

func (b *bench) kubewait(line string) command { return b.client("kubewait", b.binary, line) }

func (b *bench) kubectl(line string) command {
	name, _, _ := strings.Cut(line, " deploy")
	return b.client("kubectl "+name, "kubectl", line)
}

func (b *bench) curl(path string) command {
	credentials := []string{"--header", "Authorization: Bearer " + b.Config.BearerToken}
	if b.Config.BearerToken == "" {
		credentials = []string{"--cert", b.file("cert", b.Config.CertData), "--key", b.file("key", b.Config.KeyData)}
	}
	return command{"curl", func(server, ca string) []string {
		// Under its own name curl is sent indented JSON, which would flatter the others.
		return append([]string{"curl", "--fail", "--silent", "--user-agent", "bench", "--cacert", ca, server + path}, credentials...)
	}}
}

func (b *bench) direct(c command) []string { return c.args(b.server, b.file("ca", b.Config.CAData)) }

func start(args []string) (cmd *exec.Cmd, finish func()) {
	var stderr bytes.Buffer
	cmd = exec.Command(args[0], args[1:]...)
	cmd.Stderr = &stderr
	return must(cmd, cmd.Start()), func() {
		if err := cmd.Wait(); err != nil {
			log.Fatalf("%s: %v: %s", args[0], err, &stderr)
		}
	}
}

func run(args []string) time.Duration {
	began := time.Now()
	_, finish := start(args)
	finish()
	return time.Since(began)
}

// memory runs a command under GNU time, and returns its exit code and its peak memory.
func (b *bench) memory(args []string) (code int, megabytes float64) {
	usage := filepath.Join(b.dir, "usage")
	cmd := exec.Command("time", append([]string{"--quiet", "--format=%M", "--output=" + usage}, args...)...)
	if err := cmd.Run(); cmd.ProcessState == nil {
		log.Fatal(err)
	}
	kilobytes := must(strconv.ParseFloat(strings.TrimSpace(string(must(os.ReadFile(usage)))), 64))
	return cmd.ProcessState.ExitCode(), kilobytes * 1024 / 1e6
}

type measure struct {
	time      time.Duration
	megabytes float64
	requests  int
	kilobytes float64
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}

func ratio(a, b time.Duration) float64 { return a.Seconds() / b.Seconds() }

// compare times the commands in turn, so that they meet the same noise. Memory and requests get a run each, since
// GNU time and the counting proxy cost time.
func (b *bench) compare(work string, rounds int, commands ...command) []measure {
	settle()
	times := make([][]time.Duration, len(commands))
	for range rounds {
		for i, c := range commands {
			times[i] = append(times[i], run(b.direct(c)))
		}
	}
	var measures []measure
	for i, c := range commands {
		_, megabytes := b.memory(b.direct(c))
		proxy := must(b.Proxy(true))
		run(c.args(proxy.URL, b.file("proxy-ca", proxy.CA())))
		sent, _ := proxy.Traffic()
		m := measure{median(times[i]), megabytes, len(proxy.Requests()), float64(sent) / 1000}
		proxy.Stop()
		fmt.Printf("| %s | %s | %.1f ms | %.0f MB | %d | %.0f kB |\n", work, c.name, m.time.Seconds()*1000, m.megabytes, m.requests, m.kilobytes)
		measures, work = append(measures, m), ""
	}
	return measures
}

// reactions times from just before the write that satisfies each command's wait to its exit.
func (b *bench) reactions(rounds int, path string, commands ...command) (medians []time.Duration) {
	annotate := func(value string) {
		b.send("PATCH", path, testcluster.Fields{"metadata": testcluster.Fields{"annotations": testcluster.Fields{"go": value}}})
	}
	times := make([][]time.Duration, len(commands))
	for range rounds {
		for i, c := range commands {
			annotate("no")
			_, finish := start(b.direct(c))
			time.Sleep(700 * time.Millisecond)
			began := time.Now()
			annotate("yes")
			finish()
			times[i] = append(times[i], time.Since(began))
		}
	}
	work := "from the write to the exit"
	for i, c := range commands {
		medians = append(medians, median(times[i]))
		fmt.Printf("| %s | %s | %.1f ms | | | |\n", work, c.name, medians[i].Seconds()*1000)
		work = ""
	}
	return medians
}

// traffic runs a command through the counting proxy, for at most d. It calls meanwhile once the command has begun.
func (b *bench) traffic(work string, c command, http2 bool, d time.Duration, meanwhile func()) (requests []string, kilobytes float64) {
	proxy := must(b.Proxy(http2))
	cmd, _ := start(c.args(proxy.URL, b.file("proxy-ca", proxy.CA())))
	limit := time.AfterFunc(d, func() { _ = cmd.Process.Kill() })
	if meanwhile != nil {
		time.Sleep(time.Second)
		meanwhile()
	}
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() > 0 {
		log.Fatalf("%s: %v", work, err)
	}
	limit.Stop()
	proxy.Stop()
	requests = proxy.Requests()
	sent, connections := proxy.Traffic()
	fmt.Printf("| %s | %s | | | %d (connections: %d) | %.0f kB |\n", work, c.name, len(requests), connections, float64(sent)/1000)
	return requests, float64(sent) / 1000
}

// bar records a figure and the most that it may be, which is negative for none.
func (b *bench) bar(name string, got, most float64) {
	limit, verdict := "", ""
	if most >= 0 {
		limit, verdict = strconv.FormatFloat(most, 'f', -1, 64), map[bool]string{true: "holds", false: "**missed**"}[got <= most]
	}
	fmt.Fprintf(&b.bars, "| %s | %.3g | %s | %s |\n", name, got, limit, verdict)
}
