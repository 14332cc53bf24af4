package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/ironstack/ironstack/pkg/cloudfiles"
	"github.com/ironstack/ironstack/pkg/doctor"
	"github.com/ironstack/ironstack/pkg/openstack/config"
)

// doctorFlags name the files that a user has.
type doctorFlags struct {
	clouds, secure, caCert, fencing, bmcCA string
}

func doctorCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "doctor [MANIFEST...]",
		Short: "Check credentials, the names in manifests, and BMCs, before anything is created",
		Long: `Log in to a cloud and try its services, look up what manifests refer to there, and ask the BMCs of a fencing.yaml
for their power.
A Cluster that has a ClusterClass is checked as Cluster API will render it, if the class is among the manifests.
Nothing is changed, and no management cluster is needed. A Secret among the manifests is used in place of your own clouds.yaml.`,
		Example: `  ironstack doctor --cloud prod
  clusterctl generate cluster shop … | ironstack doctor -
  ironstack doctor shop.yaml clusterclass-ironstack.yaml
  ironstack doctor --cloud admin --fencing fencing.yaml`,
	}
	var input doctor.Input
	var files doctorFlags
	out, flags := addOutput(command, "text"), command.Flags()
	flags.StringVar(&input.Cloud.Cloud, "cloud", "",
		"The entry of clouds.yaml to check. If there is nothing else to check, the default is $OS_CLOUD.")
	flags.StringVar(&input.Cloud.Region, "region", "", "Takes the place of that entry's region.")
	flags.StringVar(&files.clouds, "clouds", "",
		"The clouds.yaml. The default is $OS_CLIENT_CONFIG_FILE, or the first in ., $XDG_CONFIG_HOME/openstack, "+
			"~/.config/openstack and /etc/openstack.")
	flags.StringVar(&files.secure, "secure", "",
		"The secure.yaml. The default is $OS_CLIENT_SECURE_FILE, or the one beside clouds.yaml, or, if that was searched for, "+
			"the first in the same folders.")
	flags.StringVar(&files.caCert, "cacert", "", "The cloud's CA, as the Secret's key cacert will have it.")
	flags.StringVar(&files.fencing, "fencing", "", "A fencing.yaml. With an admin's --cloud, each compute host must have an entry.")
	flags.StringVar(&files.bmcCA, "bmc-ca", "", "Certificates to trust for the BMCs.")
	flags.BoolVar(&input.BMCs.Insecure, "bmc-insecure", false, "Accept any certificate from a BMC.")

	command.RunE = func(command *cobra.Command, manifests []string) error {
		if input.Cloud.Cloud == "" && files.fencing == "" && len(manifests) == 0 {
			input.Cloud.Cloud = os.Getenv("OS_CLOUD")
			if input.Cloud.Cloud == "" {
				return errors.New("there is nothing to check: give --cloud, --fencing or a manifest")
			}
		}
		if err := files.read(command, manifests, &input); err != nil {
			return err
		}
		checks, failures := newStream[doctor.Check](out), 0
		doctor.Run(command.Context(), input, func(check doctor.Check) {
			checks.add(check, check.String())
			if check.Verdict == doctor.Failed {
				failures++
			}
		})
		if err := checks.end(); err != nil || failures == 0 {
			return err
		}
		return fmt.Errorf("%d of %d checks failed", failures, len(checks.Items))
	}
	return command
}

func (f doctorFlags) read(command *cobra.Command, manifests []string, into *doctor.Input) (err error) {
	reader := newFileReader(command)
	read := func(name string) []byte {
		if name == "" || reader.isFull() {
			return nil
		}
		file, failure := reader.read(name)
		err = errors.Join(err, failure)
		return file.Data
	}
	found := cloudfiles.Find(cloudfiles.Paths{Clouds: f.clouds, Secure: f.secure})
	if found.Clouds == "" && into.Cloud.Cloud != "" {
		return errors.New("no clouds.yaml was found: name it with --clouds")
	} else if found.Clouds != "" && (into.Cloud.Cloud != "" || len(manifests) > 0) {
		into.Cloud.CloudsYAML, into.Cloud.SecureYAML = read(found.Clouds), read(found.Secure)
	}
	into.Cloud.CACert = read(f.caCert)
	into.BMCs.CABundle = config.ReadCertificates(read(f.bmcCA))
	if err == nil && f.bmcCA != "" && into.BMCs.CABundle == "" {
		return fmt.Errorf("%s holds no certificate in PEM", f.bmcCA)
	}
	if f.fencing != "" {
		into.Fencing = &doctor.File{Name: f.fencing, Data: read(f.fencing)}
	}
	for _, name := range manifests {
		into.Manifests = append(into.Manifests, doctor.File{Name: name, Data: read(name)})
	}
	return err
}
