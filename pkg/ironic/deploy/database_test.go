package deploy

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestEveryClientOfTheDatabaseChecksItsCertificateUnlessTLSIsDisabled(t *testing.T) {
	for fields, check := range map[string]OmegaMatcher{
		"":                        HavePrefix("-----BEGIN CERTIFICATE"),
		"tlsCertificateName: own": Equal("own CA"),
		"disableTLS: true":        nil,
	} {
		g, i := NewWithT(t), ironicOf(t, "database: {host: db, name: ironic, credentialsName: db, "+fields+"}")
		i.DatabaseCA = []byte("own CA")
		w, err := i.Render("")
		g.Expect(err).NotTo(HaveOccurred())
		for _, secret := range append(w.Configs, w.JobConfig) {
			if access := string(secret.Data[accessFile]); check == nil {
				g.Expect(access).NotTo(ContainSubstring("ssl_ca"))
			} else {
				g.Expect(access).To(ContainSubstring("ssl_ca=%2Fetc%2Fironstack%2Fdatabase-ca.crt"), fields)
				g.Expect(string(secret.Data[databaseCAFile])).To(check)
			}
		}
	}
}

func TestDatabasesCAMayBeWhereMetal3HasIt(t *testing.T) {
	ca := ironicOf(t, "").Keys["ca.crt"]
	NewWithT(t).Expect(ReadCA(map[string][]byte{"tls.crt": ca})).To(Equal(ca))
	NewWithT(t).Expect(ReadCA(map[string][]byte{"tls.crt": []byte("the server's own"), "ca.crt": ca})).To(Equal(ca))
}
