package convert

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestPlainChecksumURLIsNamed(t *testing.T) {
	const image = `image: {url: "http://images.example/a", checksum: "http://images.example/sums"}`
	for _, input := range []string{host(image, ""), peer(infrastructure+"/v1beta1", "Metal3Machine", "spec: {"+image+"}")} {
		NewWithT(t).Expect(convertText(input, Options{})).
			To(HaveField("Warnings", ContainElement(HaveField("Field", "spec.image.checksum"))), input)
	}
}
