//go:build !e2e

package metal

import (
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	clusterctlv1 "sigs.k8s.io/cluster-api/cmd/clusterctl/api/v1alpha3"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/framework/suite"
)

func TestChecksumURLIsResolvedOverVerifiedTLSOrNothingBoots(t *testing.T) {
	d := suite.StartMetal(t)
	sum := strings.Repeat("ab", 32)
	list := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, "%s  debian.qcow2\n%s *ubuntu.qcow2\n", strings.Repeat("cd", 32), sum)
	})
	open, private := httptest.NewServer(list), httptest.NewUnstartedServer(list)
	private.Config.ErrorLog = log.New(io.Discard, "", 0)
	private.StartTLS()
	t.Cleanup(open.Close)
	t.Cleanup(private.Close)
	trusted, forged, plain := d.Mount("trusted"), d.Mount("forged"), d.Mount("plain")
	d.Offer(trusted, forged, plain)
	ask := func(machine *suite.Racked, from *httptest.Server, more string) *v1alpha1.BareMetalServer {
		return d.Ask(machine.Name(), "hostName: "+machine.Name(),
			fmt.Sprintf("image: {url: %q, checksum: %q, %s}", suite.Ubuntu.URL, from.URL+"/SHA256SUMS", more))
	}

	d.AwaitMessage(ask(forged, private, ""), v1alpha1.ReasonChecksumUnavailable, "unknown authority", "checksumCASecretName")
	d.AwaitMessage(ask(plain, open, ""), v1alpha1.ReasonChecksumUnavailable, "plain http", "https URL")
	server := ask(trusted, private, "checksumCASecretName: ca")
	d.AwaitMessage(server, v1alpha1.ReasonCredentialsNotFound, "Secret ca")
	d.SetSecret("ca", map[string]string{
		"ca.crt": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: private.Certificate().Raw})),
	})
	d.AwaitReady(server)
	d.Expect(trusted.Disk(0).Image).To(Equal(suite.Ubuntu.URL))
	d.Expect(d.Node(trusted).InstanceInfo).To(And(
		HaveKeyWithValue("image_os_hash_algo", "sha256"), HaveKeyWithValue("image_os_hash_value", sum), Not(HaveKey("image_checksum"))))
	d.ExpectUntouched(forged, plain)

	secret := &corev1.Secret{ObjectMeta: d.Meta("ca")}
	d.Await(secret, func(g Gomega) { g.Expect(secret.Labels).To(HaveKey(clusterctlv1.ClusterctlMoveLabel)) })
}
