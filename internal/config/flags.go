package config

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/kubewait/kubewait/internal/suggest"
)

// Kubectl holds the flags of `kubectl wait` that exist only on the command line.
type Kubectl struct {
	Overrides         clientcmd.ConfigOverrides
	Template          string
	AllowMissingKeys  bool
	ShowManagedFields bool
}

func (c *Config) readFlags(declared []Input, args []string) error {
	err := c.parseFlags(declared, args, false)
	if err != nil { // parse again, skipping unknown flags, to find the paths of the reports
		_ = c.parseFlags(declared, args, true)
	}
	return err
}

func (c *Config) parseFlags(declared []Input, args []string, lenient bool) error {
	flags := pflag.NewFlagSet("kubewait", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.ParseErrorsAllowlist.UnknownFlags = lenient
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		if name = strings.ToLower(strings.ReplaceAll(name, "_", "-")); name == "filename" {
			return "manifests"
		}
		return pflag.NormalizedName(name)
	})
	given := make([][]string, len(declared))
	for i, in := range declared {
		flags.FuncP(in.Name, in.Short, "", func(text string) error {
			given[i] = append(given[i], text)
			return nil
		})
		if in.Switch {
			flags.Lookup(in.Name).NoOptDefVal = "true"
		}
	}
	flags.BoolVarP(&c.Help, "help", "h", false, "")
	flags.BoolVar(&c.Version, "version", false, "")
	c.bind(flags)

	err := flags.Parse(args)
	for i, in := range declared {
		if in.Name == "targets" {
			given[i] = append(given[i], strings.Join(flags.Args(), " "))
		}
		var items []string
		for _, text := range given[i] {
			if strings.HasPrefix(strings.ToLower(strings.TrimSpace(text)), "cel=") { // one flag is one expression
				items = append(items, text)
			} else {
				items = append(items, in.lines(text)...)
			}
		}
		c.given.set(in, items...)
		c.trackEmptyExpectation(in, "--"+in.Name, given[i]...)
		if in.Name == "url" && slices.ContainsFunc(given[i], func(text string) bool { return strings.TrimSpace(text) == "" }) {
			err = cmp.Or(err, errEmptyURL)
		}
	}
	if errors.Is(err, errEmptyURL) {
		return err
	}
	return explainFlag(err, flags)
}

func explainFlag(err error, flags *pflag.FlagSet) error {
	if err == nil {
		return nil
	}
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return fmt.Errorf("%w; write flags as in --timeout=5m, and see --help", err)
	}
	if unknown.GetSpecifiedShortnames() != "" {
		return fmt.Errorf("unknown flag -%s; long flags take two dashes, as in --timeout=5m, and see --help", unknown.GetSpecifiedName())
	}
	var names []string
	flags.VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
	nearest, _ := suggest.Nearest(unknown.GetSpecifiedName(), names)
	return fmt.Errorf("unknown flag --%s; the nearest is --%s, and see --help", unknown.GetSpecifiedName(), nearest)
}

func (k *Kubectl) bind(flags *pflag.FlagSet) {
	*k = Kubectl{}
	connection := pflag.NewFlagSet("", pflag.ContinueOnError)
	clientcmd.BindOverrideFlags(&k.Overrides, connection, clientcmd.RecommendedConfigOverrideFlags(""))
	flags.AddFlagSet(connection) // AddFlagSet skips flags that are already defined as inputs
	flags.StringVar(&k.Template, "template", "", "")
	flags.BoolVar(&k.AllowMissingKeys, "allow-missing-template-keys", true, "")
	flags.BoolVar(&k.ShowManagedFields, "show-managed-fields", false, "")
	flags.Func("as-user-extra", "", func(pair string) error {
		key, value, _ := strings.Cut(pair, "=")
		user := &k.Overrides.AuthInfo
		if user.ImpersonateUserExtra == nil {
			user.ImpersonateUserExtra = map[string][]string{}
		}
		user.ImpersonateUserExtra[key] = append(user.ImpersonateUserExtra[key], value)
		return nil
	})

	// These flags only tune kubectl itself. They are accepted and ignored, so that any `kubectl wait` line works.
	flags.StringP("v", "v", "", "")
	for _, name := range []string{"cache-dir", "kuberc", "log-flush-frequency", "profile", "profile-output", "vmodule"} {
		flags.String(name, "", "")
	}
	for _, name := range []string{"match-server-version", "warnings-as-errors"} {
		flags.Bool(name, false, "")
	}
}
