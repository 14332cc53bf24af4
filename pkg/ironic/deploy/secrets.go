package deploy

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	corev1 "k8s.io/api/core/v1"

	"github.com/ironstack/ironstack/pkg/yamlfile"
)

// Login is a user's name and password.
type Login struct {
	Username, Password string
}

func need(data map[string][]byte, keys ...string) error {
	for _, key := range keys {
		if len(bytes.TrimSpace(data[key])) == 0 {
			return fmt.Errorf("the key %s is missing or empty; it has the keys [%s]",
				key, strings.Join(slices.Sorted(maps.Keys(data)), ", "))
		}
	}
	return nil
}

var byteOrderMark = []byte("\uFEFF")

// ReadLogin reads a Secret's username and password, without the line end that `echo` or an editor adds.
func ReadLogin(data map[string][]byte) (Login, error) {
	if err := need(data, corev1.BasicAuthUsernameKey, corev1.BasicAuthPasswordKey); err != nil {
		return Login{}, err
	}
	username, usernameErr := yamlfile.DecodeText(data[corev1.BasicAuthUsernameKey], corev1.MaxSecretSize)
	password, passwordErr := yamlfile.DecodeText(data[corev1.BasicAuthPasswordKey], corev1.MaxSecretSize)
	login := Login{strings.TrimRight(string(username), "\r\n"), strings.TrimRight(string(password), "\r\n")}
	if both := login.Username + login.Password; usernameErr != nil || passwordErr != nil || strings.ContainsFunc(both, unicode.IsControl) {
		return Login{}, errors.New("the username and the password must each be one line of UTF-8 text")
	}
	if strings.TrimSpace(login.Username) == "" || strings.TrimSpace(login.Password) == "" {
		return Login{}, errors.New("the username or the password is empty but for a byte order mark")
	}
	return login, nil
}

// ReadAPILogin also checks that a login fits in an htpasswd file.
func ReadAPILogin(data map[string][]byte) (Login, error) {
	const longestPassword = 72
	login, err := ReadLogin(data)
	switch {
	case err != nil:
		return Login{}, err
	case strings.ContainsFunc(login.Username, func(r rune) bool { return r == ':' || r <= ' ' || r > '~' }):
		return Login{}, errors.New("the username must be ASCII, with no colon or space")
	case len(login.Password) > longestPassword:
		return Login{}, fmt.Errorf("the password has more than the %d bytes that bcrypt reads", longestPassword)
	}
	return login, nil
}

const caKey = "ca.crt"

// cleanPEM returns the blocks of a file, without what an editor has put around them.
func cleanPEM(text []byte) (clean []byte) {
	for rest := bytes.TrimPrefix(text, byteOrderMark); ; {
		var block *pem.Block
		block, rest = pem.Decode(rest)
		if block == nil {
			return clean
		}
		clean = append(clean, pem.EncodeToMemory(block)...)
	}
}

// ReadCA reads a Secret's ca.crt or else its tls.crt, which is where Metal3 has the CA of a database.
func ReadCA(data map[string][]byte) ([]byte, error) {
	key := caKey
	if len(data[caKey]) == 0 && len(data[corev1.TLSCertKey]) > 0 {
		key = corev1.TLSCertKey
	}
	if err := need(data, key); err != nil {
		return nil, err
	}
	ca := cleanPEM(data[key])
	if !x509.NewCertPool().AppendCertsFromPEM(ca) {
		return nil, fmt.Errorf("%s holds no PEM certificate", key)
	}
	return ca, nil
}

// Certificate is a server's certificate and key. CA is empty for one that is trusted everywhere.
type Certificate struct {
	Chain, Key, CA []byte
	// Names has, first, a name by which the API can be verified.
	Names []string
}

// ReadCertificate reads a TLS Secret, and checks that a client would accept it now.
func ReadCertificate(data map[string][]byte, now time.Time) (c Certificate, err error) {
	if err := need(data, corev1.TLSCertKey, corev1.TLSPrivateKeyKey); err != nil {
		return c, err
	}
	c.Chain, c.Key = cleanPEM(data[corev1.TLSCertKey]), cleanPEM(data[corev1.TLSPrivateKeyKey])
	pair, err := tls.X509KeyPair(c.Chain, c.Key)
	if err != nil {
		return c, fmt.Errorf("tls.crt and tls.key are not a pair: %w", err)
	}
	if len(data[caKey]) > 0 {
		c.CA, err = ReadCA(data)
		if err != nil {
			return c, err
		}
	} else if bytes.Equal(pair.Leaf.RawIssuer, pair.Leaf.RawSubject) {
		c.CA = c.Chain
	}
	if now.After(pair.Leaf.NotAfter) {
		return c, fmt.Errorf("tls.crt expired at %s", pair.Leaf.NotAfter.Format(time.RFC3339))
	}
	options := x509.VerifyOptions{Intermediates: x509.NewCertPool(), CurrentTime: now}
	options.Intermediates.AppendCertsFromPEM(c.Chain)
	if c.CA != nil {
		options.Roots = x509.NewCertPool()
		options.Roots.AppendCertsFromPEM(c.CA)
	}
	if _, err := pair.Leaf.Verify(options); err != nil {
		return c, fmt.Errorf("tls.crt cannot be trusted (a private CA goes in the key ca.crt): %w", err)
	}
	c.Names = pair.Leaf.DNSNames
	for _, address := range pair.Leaf.IPAddresses {
		c.Names = append(c.Names, address.String())
	}
	if len(c.Names) == 0 {
		return c, errors.New("tls.crt has no subject alternative name, so clients refuse it")
	}
	return c, nil
}
