package configdrive

import (
	"bytes"
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// FuzzBuild checks that user data reaches Ironic as it is, and that each network has a link.
func FuzzBuild(f *testing.F) {
	f.Add([]byte("#cloud-config\n<é>"),
		[]byte("{links: [{name: boot}], networks: [{link: boot, address: 192.0.2.5/24, gateway: 192.0.2.1}]}"))
	f.Add([]byte{0x1f, 0x8b, 8},
		[]byte("{links: [{name: a}, {name: v, vlan: {id: 1, link: a}}], networks: [{link: v, automatic: DHCPv4}]}"))
	f.Fuzz(func(t *testing.T, userData, network []byte) {
		g, in := NewWithT(t), Input{UserData: userData, Host: &v1alpha1.BareMetalHostSpec{BootMACAddress: "52:54:00:00:00:01"}}
		if yaml.Unmarshal(network, &in.Network) != nil {
			in.Network = nil
		}
		drive, err := Build(in)
		if err != nil {
			return
		}
		var arrived struct {
			UserData string `json:"user_data"`
			Network  struct {
				Links    []struct{ ID string }
				Networks []struct{ Link string }
			} `json:"network_data"`
		}
		sent, err := json.Marshal(drive)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(json.Unmarshal(sent, &arrived)).To(Succeed())
		if !bytes.HasPrefix(userData, gzipMagic) {
			g.Expect(arrived.UserData).To(Equal(string(userData)))
		}
		for _, each := range arrived.Network.Networks {
			g.Expect(arrived.Network.Links).To(ContainElement(HaveField("ID", each.Link)))
		}
	})
}
