package config

import (
	"crypto/x509"
	"errors"
	"fmt"
	"strings"

	"github.com/ironstack/ironstack/pkg/yamlfile"
)

// Trusting returns the credentials with more certificates to trust, in PEM.
func (c Credentials) Trusting(certificates string) Credentials {
	c.CACert = strings.TrimSpace(c.CACert + "\n" + certificates)
	return c
}

// ReadCertificates returns the text of a file if it holds a certificate in PEM, and else nothing.
func ReadCertificates(file []byte) string {
	if text, err := yamlfile.DecodeText(file, len(file)); err == nil && x509.NewCertPool().AppendCertsFromPEM(text) {
		return string(text)
	}
	return ""
}

func readCA(data []byte) (string, error) {
	text, err := yamlfile.DecodeText(data, maxFileSize)
	if err != nil {
		return "", fmt.Errorf("cacert %w", err)
	}
	pem := strings.TrimSpace(string(text))
	if pem != "" && !x509.NewCertPool().AppendCertsFromPEM([]byte(pem)) {
		return "", errors.New("cacert holds no PEM certificate")
	}
	return pem, nil
}
