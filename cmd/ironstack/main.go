// Command ironstack is Ironstack's command line. Under the name kubectl-ironstack it is a plugin of kubectl.
package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/ironstack/ironstack/pkg/version"
)

func main() {
	ctrl.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	root := &cobra.Command{Use: "ironstack", Short: "Ironstack's command line", SilenceUsage: true, Version: version.String()}
	root.AddCommand(importCommand(), doctorCommand(), statusCommand(), pauseCommand(), resumeCommand(), versionCommand())
	root.AddCommand(requestCommands()...)
	switch strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe") {
	case "kubectl-ironstack":
		root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl ironstack"}
	case "kubectl_complete-ironstack":
		root.SetArgs(append([]string{cobra.ShellCompRequestCmd}, os.Args[1:]...))
	}
	if root.ExecuteContext(ctrl.SetupSignalHandler()) != nil {
		os.Exit(1)
	}
}

func versionCommand() *cobra.Command {
	command := &cobra.Command{Use: "version", Short: "Print the version", Args: cobra.NoArgs}
	out := addOutput(command, "text")
	command.RunE = func(*cobra.Command, []string) error {
		return out.print(version.String()+"\n", struct {
			Version  string `json:"version"`
			Platform string `json:"platform"`
		}{version.String(), runtime.GOOS + "/" + runtime.GOARCH})
	}
	return command
}
