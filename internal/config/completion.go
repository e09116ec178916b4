package config

import (
	"errors"
	"fmt"
	"strings"
)

// Completion returns the script that completes the commands and flags in a shell. Values are completed as file names.
func Completion(shell string) (string, error) {
	words := []string{"help", "version", "completion", "--help", "--version"}
	fish := "complete -c kubewait -n __fish_use_subcommand -a 'help version completion'\n"
	for _, in := range Declared() {
		words = append(words, "--"+in.Name)
		fish += fmt.Sprintf("complete -c kubewait -l %s -d '%s'\n", in.Name, strings.ReplaceAll(in.Help, "'", `\'`))
	}
	switch list := strings.Join(words, " "); shell {
	case "bash":
		return "complete -o default -W '" + list + "' kubewait kubectl-kubewait\n", nil
	case "zsh":
		return "_kubewait() { compadd -- " + list + " || _files }\ncompdef _kubewait kubewait kubectl-kubewait\n", nil
	case "fish":
		return fish, nil
	}
	return "", errors.New("completion: name bash, zsh or fish, as in `source <(kubewait completion bash)`")
}
