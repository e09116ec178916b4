// Package config declares each input once, and reads it from flags, action inputs and variables.
package config

import (
	"cmp"
	"reflect"

	"github.com/kubewait/kubewait/internal/check"
)

// Entry holds the inputs of one wait, which is either the top level or an entry of waits. An entry inherits the fields
// tagged `inherit` from the top level. Fields tagged `expectation` switch a check on, so an empty value is an error.
type Entry struct {
	Targets       List   `env:"targets" group:"What to wait for" help:"What to wait for: deploy/web job/migrate, deploy web api, or kinds such as deploy,sts with a selector or all"`
	Manifests     List   `env:"manifests" short:"f" help:"Files, folders, globs, URLs or - that name the objects: YAML, JSON or kind/name lines"`
	Kustomize     List   `env:"kustomize" short:"k" help:"Folders to build, as manifests, with the kustomize or kubectl on the PATH"`
	HelmRelease   List   `env:"helm-release" help:"Helm releases to wait for, by name. It needs no Helm binary"`
	Recursive     Bool   `env:"recursive" short:"R" inherit:"" help:"Read the folders in manifests to any depth"`
	Namespace     string `env:"namespace" short:"n" inherit:"" help:"The namespace, in place of the context's. A namespace in a manifest takes precedence"`
	AllNamespaces Bool   `env:"all-namespaces" short:"A" inherit:"" help:"Select in every namespace"`
	Selector      List   `env:"selector" short:"l" help:"Label selectors, all of which must match. Objects join and leave during the wait"`
	FieldSelector List   `env:"field-selector" help:"Field selectors, all of which must match"`
	All           Bool   `env:"all" help:"Select every object of the kinds in targets. With no target, everything that runs in the namespace"`
	Exclude       List   `env:"exclude" inherit:"" help:"KIND or KIND/NAME, with *, to leave out of manifests, releases, selections and what is followed"`
	Follow        Bool   `env:"follow" envDefault:"true" inherit:"" help:"Also judge the workloads that a Flux, Argo CD or operator's object manages"`
	URL           List   `env:"url" help:"Addresses that must answer with 2xx, once the rest of the wait holds. With no target, no cluster is needed"`

	ExpectImage       List   `env:"expect-image" expectation:"" group:"The change that must be live" help:"Images that must be the ones running: repo:tag, repo@digest or both"`
	ExpectRevision    string `env:"expect-revision" expectation:"" help:"The commit, tag, chart version, digest or release number that must be the one applied"`
	ExpectText        string `env:"expect-text" expectation:"" help:"Text that each answer of url must have in its body, such as the commit"`
	Refresh           Auto   `env:"refresh" envDefault:"auto" inherit:"" help:"Ask Flux or Argo CD to look at the repository now. With no expect-revision, wait for the commit that it finds. auto is true only through Argo CD's API"`
	AllowLaterCommits Auto   `env:"allow-later-commits" envDefault:"auto" inherit:"" help:"Whether a later commit counts as expect-revision. With auto it counts if it leaves your files alone"`

	For    List `env:"for" group:"Conditions" shown:"ready" help:"Conditions that must all hold, on all the objects, at the same moment"`
	ForAny List `env:"for-any" help:"Conditions of which one must hold, in place of ready"`
	FailOn List `env:"fail-on" help:"Conditions that fail the wait at once, even if for holds. Also takes unschedulable, superseded and stuck"`

	Strict      Bool     `env:"strict" inherit:"" help:"Fail the wait where a pass would leave something unchecked"`
	FailOnGrace Duration `env:"fail-on-grace" envDefault:"0" inherit:"" help:"How long a fail-on condition must hold unbroken"`

	MinCount         Count        `env:"min-count" envDefault:"1" inherit:"" help:"How many objects a selection needs. 0 lets an empty one pass"`
	Quorum           check.Quorum `env:"quorum" envDefault:"all" inherit:"" help:"How many of a selection's objects, or of a workload's pods, are enough: N or N%"`
	StableFor        Duration     `env:"stable-for" envDefault:"0" inherit:"" help:"How long the conditions must hold unbroken, with no container restart"`
	NoProbeDelay     Duration     `env:"no-probe-delay" envDefault:"5s" inherit:"" help:"How long a container with no readiness probe must have run to count as ready"`
	WaitForOldPods   Bool         `env:"wait-for-old-pods" inherit:"" help:"Also wait until the old pods are gone. With for: delete, wait until all of the object's pods are gone"`
	IgnoreGeneration Bool         `env:"ignore-generation" inherit:"" help:"Accept a status whose observedGeneration lags"`
	Timeout          Deadline     `env:"timeout" group:"Giving up" envDefault:"5m" inherit:"" help:"One deadline for everything. 0 checks once, and a negative one is a week"`
	AppearTimeout    Duration     `env:"appear-timeout" inherit:"" help:"Give up sooner if a target has still not appeared"`
	FailFast         Auto         `env:"fail-fast" envDefault:"auto" inherit:"" help:"Whether crash states end the wait. auto is yes for ready and the conditions Ready, Available and Complete"`
	MaxRestarts      Limit        `env:"max-restarts" envDefault:"3" inherit:"" help:"A container that is down again after this many restarts is a crash state. -1 is no limit"`
	ErrorGrace       Duration     `env:"error-grace" envDefault:"45s" inherit:"" help:"How long a recoverable crash state, such as a failing image pull, may last"`

	Context string `env:"context" group:"The cluster" help:"The kubeconfig's context, in place of its current one. Each entry of waits can have its own"`
}

// Inputs holds every input.
type Inputs struct {
	Entry
	ClusterContexts      List     `env:"cluster-contexts" help:"DESTINATION=CONTEXT for each other cluster that Argo CD or Flux deploys to, so that it is followed there"`
	ConnectTimeout       Duration `env:"connect-timeout" envDefault:"30s" help:"How long the API server may take to answer for the first time"`
	Kubeconfig           string   `env:"kubeconfig" help:"The path of a kubeconfig, in place of kubectl's rules and then in-cluster credentials"`
	KubeconfigData       Document `env:"kubeconfig-data" help:"A kubeconfig's text, or its base64"`
	Server               string   `env:"server" short:"s" help:"The API server's address"`
	Token                string   `env:"token" help:"A bearer token for the API server"`
	CertificateAuthority string   `env:"certificate-authority" help:"The path, or the PEM text, of the certificate authority of the API server, or of Argo CD"`
	Local                Bool     `env:"local" help:"Judge the objects in manifests as they stand, once, with no cluster"`

	ArgoCD       Bool   `env:"argocd" group:"Argo CD's API, in place of the cluster" help:"Read through Argo CD's API, with the settings of the argocd command. No kubeconfig is read"`
	ArgoCDServer string `env:"argocd-server" help:"Argo CD's address, with or without a scheme and a root path. It implies argocd"`
	ArgoCDToken  string `env:"argocd-token" help:"An Argo CD token that may get the Applications, and their logs"`

	Waits    Document `env:"waits" group:"Further waits and rules" help:"A YAML list of further waits, run together"`
	Checkout string   `env:"checkout" envDefault:"." help:"The git checkout that allow-later-commits asks"`
	Rules    Document `env:"rules" help:"A file, or YAML text, of readiness rules for kinds, in the form of Flux's healthCheckExprs"`

	LogLines       Count  `env:"log-lines" group:"Output" envDefault:"20" help:"How many log lines to show for a failing container. 0 reads no logs"`
	ReportOnly     Bool   `env:"report-only" help:"Check once, show each object's state, events and logs, and exit 0. With no target, report on the whole namespace"`
	LiveLogs       Bool   `env:"live-logs" help:"Print the logs of the current pods as they come"`
	DiagnosticsDir string `env:"diagnostics-dir" help:"Where to save objects, events and logs when the wait does not pass"`
	StatusFile     string `env:"status-file" help:"Where to write the status JSON"`
	JUnitFile      string `env:"junit-file" help:"Where to write a JUnit report"`
	DotenvFile     string `env:"dotenv-file" help:"Where to write a dotenv report"`
	SummaryFile    string `env:"summary-file" help:"Where to write the step summary's Markdown, as for a comment on a pull request"`
	Output         Raw    `env:"output" short:"o" help:"Print the matched objects as name, json, yaml, jsonpath=TEMPLATE or go-template=TEMPLATE"`
	Quiet          Bool   `env:"quiet" short:"q" help:"Print no progress: only warnings, and why a wait did not pass"`
}

// None is the value that leaves an expectation unset. The GitHub action and the GitLab component always pass every
// input, so they use None as the default. An omitted input can then be told from a variable that expanded to nothing.
const None = "none"

// Input describes one input, for flags, action.yml and the docs.
type Input struct {
	Name, Short, Default, Help string
	// Group is the heading in --help that starts at this input.
	Group string
	// A List input takes one item on each line. A Switch input needs no value on the command line.
	List, Switch bool
	// IsExpectation marks an input for which an empty value is an error, and None means unset.
	IsExpectation bool

	field              string
	verbatim           bool
	inEntry, inherited bool
}

// Declared lists the inputs in their order above.
func Declared() []Input {
	var inputs []Input
	for _, f := range reflect.VisibleFields(reflect.TypeFor[Inputs]()) {
		if f.Anonymous {
			continue
		}
		_, inherited := f.Tag.Lookup("inherit")
		_, isExpectation := f.Tag.Lookup("expectation")
		in := Input{
			Name: f.Tag.Get("env"), Short: f.Tag.Get("short"), Default: f.Tag.Get("envDefault") + f.Tag.Get("shown"), Help: f.Tag.Get("help"),
			Group: f.Tag.Get("group"), field: f.Name, inEntry: len(f.Index) > 1, inherited: inherited, IsExpectation: isExpectation,
		}
		switch f.Type {
		case reflect.TypeFor[List]():
			in.List = true
		case reflect.TypeFor[Bool]():
			in.Switch, in.Default = true, cmp.Or(in.Default, "false")
		case reflect.TypeFor[Auto]():
			in.Switch = true
		case reflect.TypeFor[Document](), reflect.TypeFor[Raw]():
			in.verbatim = true
		}
		inputs = append(inputs, in)
	}
	return inputs
}
