// Command demo shows one rollout that succeeds and the next one, which crashes: on the throwaway cluster if one is
// running, and otherwise against a recording of it. Its arguments are the binary and, to make a new recording, that
// file's path.
package main

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/test/testcluster"
)

const namespace = "shop"

//go:embed recording.json
var recorded []byte

// scene is a change that kubectl makes to the Deployment, and how the wait for it ends.
type scene struct {
	// script is the last argument of the line, if it has one.
	line, script, expects string
	exitCode              int
}

const deployment = "api"

func scenes() []scene {
	const script = `[ -z "$DB_URL" ] && exec sleep 3600; echo connecting to $DB_URL; echo FATAL: password authentication failed for user shop; exit 1`
	return []scene{
		{"create deployment api --image=busybox:1.36 --replicas=2 -- sh -c", script, "--expect-image=busybox:1.36", 0},
		{"set env deployment/api DB_URL=postgres://db:5432", "", "--max-restarts=2", 3},
	}
}

func (s scene) change() []string {
	return slices.DeleteFunc(append(strings.Fields("-n "+namespace+" "+s.line), s.script), func(arg string) bool { return arg == "" })
}

// wait shows the scene's commands, and runs kubewait.
func (s scene) wait(binary string, connection ...string) error {
	args := []string{"deploy/" + deployment, "-n", namespace, s.expects}
	shown := strings.TrimSuffix(fmt.Sprintf("kubectl -n %s %s '%s'", namespace, s.line, s.script), " ''")
	fmt.Printf("\n$ %s\n$ kubewait %s\n", shown, strings.Join(args, " "))
	cmd := exec.Command(binary, append(args, connection...)...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != s.exitCode {
		return errors.Join(err, fmt.Errorf("kubewait should have exited with %d", s.exitCode))
	}
	fmt.Printf("exit code %d\n", s.exitCode)
	return nil
}

func main() {
	cluster, err := testcluster.Open()
	switch {
	case errors.Is(err, testcluster.ErrNone):
		err = play(os.Args[1])
	case err == nil:
		err = live(cluster, os.Args[1], os.Args[2:])
	}
	if err != nil {
		log.Fatal(err)
	}
}

func live(cluster *testcluster.Cluster, binary string, saveTo []string) error {
	if _, err := cluster.Kubectl("", "create", "namespace", namespace); err != nil {
		return err
	}
	var recordings []*recording
	for _, s := range scenes() {
		// The recording starts after the change, as the wait does. A playback would otherwise pass on what came before.
		if _, err := cluster.Kubectl("", s.change()...); err != nil {
			return err
		}
		r, err := record(cluster, deployment, func() error { return s.wait(binary, "--kubeconfig", cluster.Kubeconfig) })
		if err != nil {
			return err
		}
		recordings = append(recordings, r)
	}
	if len(saveTo) == 0 {
		return nil
	}
	data, err := json.Marshal(recordings)
	return errors.Join(err, os.WriteFile(saveTo[0], append(data, '\n'), 0o644))
}

func play(binary string) error {
	var recordings []*recording
	if err := json.Unmarshal(recorded, &recordings); err != nil {
		return err
	}
	fmt.Println("No cluster can run here, so this plays a recording of a real one from loopback.\nkubewait runs as it always does; the kubectl lines are only shown.")
	for i, s := range scenes() {
		server := httptest.NewServer(newPlayer(recordings[i]))
		err := s.wait(binary, "--kubeconfig", os.DevNull, "--server", server.URL)
		server.Close()
		if err != nil {
			return err
		}
	}
	return nil
}
