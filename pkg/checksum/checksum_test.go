package checksum

import (
	"context"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

const imagePath = "/images/amd64/node.qcow2"

var sums = strings.NewReplacer("S256", strings.Repeat("a1", 32), "S512", strings.Repeat("b2", 64), "OTHER", strings.Repeat("c3", 32),
	"UPPER", strings.Repeat("A1", 32), "SMD5", strings.Repeat("d4", 16))

func signed(text string) string {
	return "-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\n" + text +
		"\n-----BEGIN PGP SIGNATURE-----\n\nOTHER\n=abcd\n-----END PGP SIGNATURE-----\n"
}

func TestFindReadsTheUsualFormats(t *testing.T) {
	for file, want := range map[string]string{
		"S256":      "S256",
		"UPPER\n":   "S256",
		"S512  -\n": "S512",
		"OTHER  old-node.qcow2\nS256  node.qcow2\nOTHER  node.qcow2.xz\n": "S256",
		"S256 *node.qcow2":                                          "S256",
		"S256\tnode.qcow2":                                          "S256",
		"S256  ./node.qcow2":                                        "S256",
		"S256  /home/build/out/node.qcow2":                          "S256",
		"S256  1048576 node.qcow2":                                  "S256",
		"OTHER  arm64/node.qcow2\nS256  amd64/node.qcow2":           "S256",
		"OTHER  old/node.qcow2\nS256  node.qcow2":                   "S256",
		"# node.qcow2: 12 bytes\nSHA256 (node.qcow2) = S256":        "S256",
		"SHA2-512(node.qcow2)= S512":                                "S512",
		"SHA3-256 (node.qcow2) = OTHER\nSHA256 (node.qcow2) = S256": "S256",
		"SMD5  node.qcow2\nS512  node.qcow2\nS256  node.qcow2":      "S512",
		signed("SHA256 (node.qcow2) = S256") + "OTHER  node.qcow2":  "S256",
		signed("S256"):                                              "S256",
	} {
		file = sums.Replace(file)
		for _, saved := range []string{file, "\ufeff" + strings.ReplaceAll(file, "\n", "\r\n")} {
			NewWithT(t).Expect(Find([]byte(saved), imagePath)).To(Equal(sums.Replace(want)), saved)
		}
	}
}

func TestFindNeverGuesses(t *testing.T) {
	for file, want := range map[string]string{
		"":                                       "lists no checksum for node.qcow2",
		"<html>\nS256\n</html>":                  "lists no checksum",
		"S256  nodeXqcow2":                       "lists no checksum",
		"# S256  node.qcow2":                     "lists no checksum",
		"SMD5  node.qcow2":                       "not a SHA-256 or SHA-512",
		"BLAKE2b (node.qcow2) = S512":            "not a SHA-256 or SHA-512",
		"S256  node.qcow2\nOTHER  node.qcow2":    "different checksums",
		"S256  a/node.qcow2\nOTHER b/node.qcow2": "different checksums",
		"QFI\xfb\x00":                            "not text",
	} {
		NewWithT(t).Expect(Find([]byte(sums.Replace(file)), imagePath)).Error().To(MatchError(ContainSubstring(want)), file)
	}
}

func TestFetchTrustsOnlyVerifiedTLSAndRepeatsNoReply(t *testing.T) {
	g := NewWithT(t)
	var plainRequests atomic.Int32
	plain := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { plainRequests.Add(1) }))
	defer plain.Close()
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/sums":
			_, _ = fmt.Fprint(w, sums.Replace("S256  node 1.qcow2\n"))
		case "/moved":
			http.Redirect(w, r, "/sums", http.StatusFound)
		case "/downgrade":
			http.Redirect(w, r, plain.URL+"/canary", http.StatusFound)
		case "/loop":
			http.Redirect(w, r, "/loop?canary", http.StatusFound)
		case "/large":
			_, _ = fmt.Fprint(w, strings.Repeat("canary\n", maxFileSize))
		case "/page":
			_, _ = fmt.Fprint(w, "canary")
		case "/garbled":
			connection, _, _ := http.NewResponseController(w).Hijack()
			_, _ = fmt.Fprint(connection, "canary\r\n\r\n")
			_ = connection.Close()
		case "/slow":
			<-r.Context().Done()
			panic(http.ErrAbortHandler)
		default:
			http.Error(w, "canary", http.StatusForbidden)
		}
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	ca := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	image := plain.URL + "/node%201.qcow2?token=1"

	g.Expect(Fetch(t.Context(), server.URL+"/moved", image, ca)).To(Equal(sums.Replace("S256")))
	g.Expect(Fetch(t.Context(), server.URL+"/sums", image, "")).Error().To(MatchError(ErrUnknownCA))
	g.Expect(Fetch(t.Context(), plain.URL+"/sums", image, ca)).Error().To(MatchError(ErrPlainHTTP))
	for path, want := range map[string]string{
		"/downgrade": "not https", "/loop": "more than 5 times", "/large": "larger than 1 MiB", "/page": "lists no checksum",
		"/garbled": "not valid HTTPS", "/secret": "403 Forbidden",
	} {
		g.Expect(Fetch(t.Context(), server.URL+path, image, ca)).Error().
			To(MatchError(And(ContainSubstring(want), Not(ContainSubstring("canary")))), path)
	}
	brief, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	g.Expect(Fetch(brief, server.URL+"/slow", image, ca)).Error().To(MatchError(ContainSubstring("did not arrive")))
	g.Expect(plainRequests.Load()).To(BeZero())
}
