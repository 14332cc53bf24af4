package deploy

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"
)

func (i *Ironic) database() (f ini) {
	database := i.Spec.Database
	if database == nil {
		f.set("database", "connection", "sqlite:///"+sqliteDir+"/ironic.sqlite")
		return f
	}
	query := url.Values{"charset": {"utf8"}}
	if !database.DisableTLS {
		// With a CA, PyMySQL checks the certificate and the name in it.
		query.Set("ssl_ca", inConfig(databaseCAFile))
	}
	// SQLAlchemy reads a plus sign as itself.
	escape := func(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }
	f.set("database", "connection",
		fmt.Sprintf("mysql+pymysql://%s:%s@%s/%s?%s", escape(i.DatabaseLogin.Username), escape(i.DatabaseLogin.Password),
			hostPort(database.Host, int32(cmp.Or(database.Port, 3306))), database.Name, query.Encode()))
	return f
}

// databaseCA returns what the database's certificate is checked against. Images keep the public CAs in different places, so we bring them.
func (i *Ironic) databaseCA() []byte {
	switch database := i.Spec.Database; {
	case database == nil || database.DisableTLS:
		return nil
	case database.TLSCertificateName == "":
		return publicCAs()
	}
	return i.DatabaseCA
}

// DatabaseAdvice says what to set, if a migration has failed over TLS. It is empty for other failures.
func (i *Ironic) DatabaseAdvice(failure string) string {
	says := func(words string) bool { return strings.Contains(failure, words) }
	switch {
	case i.Spec.Database.DisableTLS:
		return ""
	// The first is from our own image. A PyMySQL that goes on without TLS gets the second from the server.
	case says("the server offers no TLS") || says("Bad handshake"):
		return "the database has no TLS: turn it on there, or set spec.database.disableTLS"
	case says("certificate is not valid for"):
		return "the database's certificate does not name spec.database.host: use a name that it has"
	case says("CERTIFICATE_VERIFY_FAILED"):
		return "the database's certificate is not trusted: " +
			"name a Secret with its CA in spec.database.tlsCertificateName, or set spec.database.disableTLS"
	}
	return ""
}
