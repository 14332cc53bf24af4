package deploy

import (
	"bytes"
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"maps"
	"net"
	"slices"
	"time"

	"golang.org/x/crypto/bcrypt"
	corev1 "k8s.io/api/core/v1"
	clusterctlv1 "sigs.k8s.io/cluster-api/cmd/clusterctl/api/v1alpha3"
)

// Keys is what is generated for an Ironic, as its Secret holds it. Making it anew would roll the pods.
type Keys map[string][]byte

// The keys of that Secret. Each certificate has a .crt and a .key.
const (
	passwordKey        = "password"
	rpcPasswordKey     = "rpc-password"
	servicePasswordKey = "service-password"
	// saltKey keeps the hashes in the names of Secrets from telling anything about a user's passwords.
	saltKey = "salt"

	authority, apiCertificate, rpcCertificate = "ca", "api", "rpc"
)

const generatedUser = "ironic"

// A certificate is renewed when a third of its life is left.
const (
	year                           = 365 * 24 * time.Hour
	authorityLife, certificateLife = 10 * year, year
	// clockSkew lets a node whose clock is behind accept a new certificate.
	clockSkew = time.Hour
)

func (k Keys) text(key string) string { return string(k[key]) }

// ServicePassword is that of the Keystone user.
func (k Keys) ServicePassword() string { return k.text(servicePasswordKey) }

// KeysSecret returns the Secret that holds the keys. It alone goes along in a move: all else is rendered from it.
func (i *Ironic) KeysSecret() *corev1.Secret {
	secret := &corev1.Secret{ObjectMeta: i.meta(i.partName("keys"), "keys"), Type: corev1.SecretTypeOpaque, Data: i.Keys}
	secret.Labels[clusterctlv1.ClusterctlMoveLabel] = ""
	return secret
}

func (i *Ironic) apiLogin() Login {
	if i.Login != nil {
		return *i.Login
	}
	return Login{generatedUser, i.Keys.text(passwordKey)}
}

// RenewKeys sets Keys to the stored ones, with whatever is missing, broken or getting old made anew. It returns when to look again.
func (i *Ironic) RenewKeys(stored Keys, now time.Time) (next time.Time, err error) {
	k := Keys{}
	maps.Copy(k, stored)
	i.Keys = k
	for _, key := range []string{passwordKey, rpcPasswordKey, servicePasswordKey, imageTokenFile, saltKey} {
		// Someone may have put a password of their own here.
		if login, err := ReadAPILogin(Keys{
			corev1.BasicAuthUsernameKey: []byte(generatedUser), corev1.BasicAuthPasswordKey: k[key],
		}); err == nil {
			k[key] = []byte(login.Password)
		} else {
			k[key] = []byte(rand.Text())
		}
	}
	if err := errors.Join(k.hash(htpasswdFile, i.apiLogin()),
		k.hash(rpcHtpasswdFile, Login{generatedUser, k.text(rpcPasswordKey)})); err != nil {
		return next, err
	}
	ca, err := k.renewAuthority(i.Namespace+"/"+i.Name, now)
	if err != nil {
		return next, err
	}
	next = renewalOf(ca.Leaf)
	for name, hosts := range map[string][]string{apiCertificate: i.apiHosts(), rpcCertificate: {"*." + i.conductorDomain()}} {
		issued, err := k.renewCertificate(name, hosts, ca, now)
		if err != nil {
			return next, err
		}
		if due := renewalOf(issued.Leaf); due.Before(next) {
			next = due
		}
	}
	return next, nil
}

// hash keeps an htpasswd line that fits the login, because each new one has another salt.
func (k Keys) hash(key string, login Login) error {
	// Ironic checks the hash on every request. A higher cost would guard nothing: the password is in a Secret beside it.
	const cost = bcrypt.MinCost
	prefix := []byte(login.Username + ":")
	if hash, found := bytes.CutPrefix(k[key], prefix); found {
		const hashSize = 60
		used, _ := bcrypt.Cost(hash)
		if used == cost && len(hash) == hashSize && bcrypt.CompareHashAndPassword(hash, []byte(login.Password)) == nil {
			return nil
		}
	}
	hash, err := bcrypt.GenerateFromPassword([]byte(login.Password), cost)
	k[key] = append(prefix, hash...)
	return err
}

func renewalOf(certificate *x509.Certificate) time.Time {
	return certificate.NotAfter.Add(-certificate.NotAfter.Sub(certificate.NotBefore) / 3)
}

func (k Keys) pair(name string) (tls.Certificate, error) {
	return tls.X509KeyPair(k[name+".crt"], k[name+".key"])
}

// renewAuthority keeps the CA's key and name, so that clients with the old certificate go on trusting what it signs.
func (k Keys) renewAuthority(owner string, now time.Time) (tls.Certificate, error) {
	old, err := k.pair(authority)
	usable := err == nil && old.Leaf.IsCA
	if usable && now.Before(renewalOf(old.Leaf)) {
		return old, nil
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "Ironstack CA", OrganizationalUnit: []string{owner}}, NotAfter: now.Add(authorityLife),
		IsCA: true, MaxPathLenZero: true, KeyUsage: x509.KeyUsageCertSign,
	}
	var key crypto.Signer
	if usable {
		key, _ = old.PrivateKey.(crypto.Signer)
		template.RawSubject, template.SubjectKeyId = old.Leaf.RawSubject, old.Leaf.SubjectKeyId
	}
	return k.issue(authority, template, key, nil, now)
}

// renewCertificate keeps one that names more than is needed, so an address that comes and goes rolls nothing.
func (k Keys) renewCertificate(name string, hosts []string, ca tls.Certificate, now time.Time) (tls.Certificate, error) {
	if old, err := k.pair(name); err == nil && now.Before(renewalOf(old.Leaf)) && old.Leaf.CheckSignatureFrom(ca.Leaf) == nil &&
		!slices.ContainsFunc(hosts, func(host string) bool { return old.Leaf.VerifyHostname(host) != nil }) {
		return old, nil
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "ironic-" + name}, NotAfter: now.Add(certificateLife),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	for _, host := range hosts {
		if address := net.ParseIP(host); address != nil {
			template.IPAddresses = append(template.IPAddresses, address)
		} else {
			template.DNSNames = append(template.DNSNames, host)
		}
	}
	return k.issue(name, template, nil, &ca, now)
}

// issue stores a certificate for a key, or for a new one. Without a CA it signs itself.
func (k Keys) issue(
	name string, template *x509.Certificate, key crypto.Signer, ca *tls.Certificate, now time.Time,
) (_ tls.Certificate, err error) {
	if key == nil {
		key, err = ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
		if err != nil {
			return tls.Certificate{}, err
		}
	}
	if ca == nil {
		ca = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	template.NotBefore, template.BasicConstraintsValid = now.Add(-clockSkew), true
	certificate, err := x509.CreateCertificate(rand.Reader, template, ca.Leaf, key.Public(), ca.PrivateKey)
	if err != nil {
		return tls.Certificate{}, err
	}
	private, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		return tls.Certificate{}, err
	}
	k[name+".crt"] = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})
	k[name+".key"] = pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})
	return k.pair(name)
}

// certificate returns what a component serves with.
func (i *Ironic) certificate(component string) Certificate {
	name := apiCertificate
	if component == ComponentConductor {
		name = rpcCertificate
	} else if i.Certificate != nil {
		return *i.Certificate
	}
	return Certificate{Chain: i.Keys[name+".crt"], Key: i.Keys[name+".key"], CA: i.Keys[authority+".crt"], Names: []string{i.serviceHost()}}
}
