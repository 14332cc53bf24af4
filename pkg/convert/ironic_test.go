package convert

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestMetal3sDatabaseKeepsItsUseOfTLS(t *testing.T) {
	convert := func(more string) (Result, error) {
		return convertText(peer("ironic.metal3.io/v1alpha1",
			"Ironic", "spec: {database: {host: db, name: ironic, credentialsName: db, "+more+"}}"), Options{})
	}
	g := NewWithT(t)
	g.Expect(convert("")).To(And(
		HaveField("Manifests", ContainSubstring("disableTLS: true")),
		HaveField("Warnings", ContainElement(HaveField("Message", HavePrefix("disableTLS is set"))))))
	g.Expect(convert("tlsCertificateName: ca")).
		To(HaveField("Manifests", And(ContainSubstring("tlsCertificateName: ca"), Not(ContainSubstring("disableTLS")))))
}
