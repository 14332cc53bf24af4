package rack

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/json"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"sync"
	"time"
)

// object is a JSON document of which the rack is the only writer.
type object = map[string]any

// authority signs the certificates of all BMCs of this process.
var authority = sync.OnceValue(func() *tls.Certificate {
	ca, err := issue(&x509.Certificate{
		Subject: pkix.Name{CommonName: "rack CA"}, IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}, nil)
	if err != nil {
		panic(err)
	}
	return &ca
})

// CA returns, in PEM, the certificate that vouches for all BMCs of this process.
func CA() string { return toPEM(*authority()) }

func toPEM(certificate tls.Certificate) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Leaf.Raw}))
}

// issue makes a certificate, which is self-signed if there is no signer.
func issue(template *x509.Certificate, signer *tls.Certificate) (tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return tls.Certificate{}, err
	}
	if signer == nil {
		signer = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	template.NotBefore, template.NotAfter = time.Now().Add(-time.Hour), time.Now().AddDate(1, 0, 0)
	raw, err := x509.CreateCertificate(rand.Reader, template, signer.Leaf, key.Public(), signer.PrivateKey)
	if err != nil {
		return tls.Certificate{}, err
	}
	leaf, err := x509.ParseCertificate(raw)
	return tls.Certificate{Certificate: [][]byte{raw}, PrivateKey: key, Leaf: leaf}, err
}

type tlsServer struct {
	address, certificate string
	close                func()
}

func listenTLS(ctx context.Context, address string, handler http.Handler, signer *tls.Certificate) (tlsServer, error) {
	certificate, err := issue(&x509.Certificate{
		Subject: pkix.Name{CommonName: "rack"}, IPAddresses: []net.IP{net.ParseIP(address)},
	}, signer)
	if err != nil {
		return tlsServer{}, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(address, "0"))
	if err != nil {
		return tlsServer{}, err
	}
	server := &http.Server{
		Handler: handler, ErrorLog: log.New(io.Discard, "", 0),
		TLSConfig: &tls.Config{Certificates: []tls.Certificate{certificate}},
	}
	go func() { _ = server.ServeTLS(listener, "", "") }()
	return tlsServer{address: listener.Addr().String(), certificate: toPEM(certificate), close: func() { _ = server.Close() }}, nil
}

func respond(w http.ResponseWriter, status int, document any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(document)
}
