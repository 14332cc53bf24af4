package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"os"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/ironstack/ironstack/pkg/convert"
	"github.com/ironstack/ironstack/pkg/yamlfile"
)

func importCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "import [FILE...]",
		Short: "Print Ironstack's manifests for those of CAPO, Metal3 and the operators, or for a CSV file of hosts",
		Long: `Convert the manifests of CAPO, Metal3, the two Ironic operators, keepalived-operator and InstanceHA.
Other documents pass through, with their references rewritten.
In what kubectl get -o yaml prints, a server that runs or a host that is provisioned becomes an adoption.

A CSV file has the columns name, bmc, username, password and mac. Further ones become labels.

The files are read as one input. Without any, or for -, standard input is read. No cluster is contacted.
Warnings, and the steps that have a peer let go, go to standard error. If the run fails, nothing is printed.`,
		Example: `  ironstack import cluster.yaml >ours.yaml
  kubectl get baremetalhosts.metal3.io -o yaml | ironstack import --steps let-go.sh >ours.yaml
  ironstack import hosts.csv -n rack | kubectl apply -f -`,
	}
	var options convert.Options
	out, flags := addOutput(command, "yaml"), command.Flags()
	allowLoss := flags.Bool("allow-loss", false, "Go on although fields have no counterpart. They are still named.")
	stepsFile := flags.String("steps", "", "Write the steps that have a peer let go to this file, not to standard error.")
	flags.StringVarP(&options.Namespace, "namespace", "n", "", "The namespace of the hosts of a CSV file.")
	flags.StringVar(&options.Ironic, "ironic", "",
		"The hosts' Ironic, as [NAMESPACE/]NAME. The default is the only one in the input, or else ironic.")
	flags.TextVar(&options.IronicAddress, "ironic-address", netip.Prefix{}, "The provisioning `address/length` of an Ironic that has none.")
	allowed := flags.StringSlice("allowed-cidrs", nil,
		"What each KeepalivedGroup may announce. The default is the addresses of its Services in the input.")

	command.RunE = func(command *cobra.Command, names []string) error {
		for _, each := range *allowed {
			prefix, err := netip.ParsePrefix(each)
			if err != nil {
				return fmt.Errorf("--allowed-cidrs: %q is not an address with a prefix length", each)
			}
			options.AllowedCIDRs = append(options.AllowedCIDRs, prefix)
		}
		if len(names) == 0 {
			names = []string{standardInput}
		}
		files, err := readFiles(command, names)
		if err != nil {
			return err
		}
		result, err := convert.Convert(files, options)
		if err != nil {
			return err
		}
		if err := tell(command, result, *allowLoss); err != nil {
			return err
		}
		return deliver(out, result, *stepsFile)
	}
	return command
}

func tell(command *cobra.Command, result convert.Result, allowLoss bool) error {
	for _, note := range result.Warnings {
		command.PrintErrln("Warning:", note)
	}
	for _, note := range result.Losses {
		command.PrintErrln("Lost:", note)
	}
	if len(result.Losses) > 0 && !allowLoss {
		return errors.New("the output would lack what is named as lost: remove that from the input, or pass --allow-loss")
	}
	return nil
}

func deliver(out *output, result convert.Result, stepsFile string) (err error) {
	list := manifestList{APIVersion: "v1", Kind: "List", Items: []json.RawMessage{}}
	if out.isJSON {
		err = list.read(result.Manifests)
	}
	switch {
	case err != nil:
	case stepsFile != "":
		err = os.WriteFile(stepsFile, []byte(result.Steps), 0o600)
	case result.Steps != "":
		out.command.PrintErr("Save the output first. "+
			"Then have the peers let go, which deletes no instance and touches no machine, and apply it:\n", result.Steps)
	}
	if err != nil {
		return err
	}
	if out.isJSON {
		return out.print("", list)
	}
	_, err = out.command.OutOrStdout().Write(result.Manifests)
	return err
}

type manifestList struct {
	APIVersion string            `json:"apiVersion"`
	Kind       string            `json:"kind"`
	Items      []json.RawMessage `json:"items"`
}

// read takes one document at a time. Each is held against the limits anew, because a variable's default can be any YAML.
func (l *manifestList) read(manifests []byte) error {
	for reader := yaml.NewYAMLReader(bufio.NewReader(bytes.NewReader(manifests))); ; {
		text, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = l.add(string(text))
		}
		if err != nil {
			return fmt.Errorf(
				"JSON cannot hold the input's variables: fill them in, or leave out -o json (a document of the output %w)", err)
		}
	}
}

func (l *manifestList) add(text string) error {
	documents, err := yamlfile.NewBudget(convert.MaxFileSize).Parse(text)
	for at := range documents {
		value, err := yamlfile.Value(&documents[at])
		if err != nil {
			return err
		}
		var item bytes.Buffer
		encoder := json.NewEncoder(&item)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(value); err != nil {
			return err
		}
		l.Items = append(l.Items, item.Bytes())
	}
	return err
}
