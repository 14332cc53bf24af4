package checksum

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/ironstack/ironstack/pkg/httpclient"
	"github.com/ironstack/ironstack/pkg/httpmetrics"
)

const (
	maxFileSize  = 1 << 20
	maxRedirects = 5
	fetchTimeout = 10 * time.Second
)

var (
	// ErrPlainHTTP refuses a file that anyone on the path could replace.
	ErrPlainHTTP = errors.New("a checksum is not fetched over plain http, because anyone on the path could replace it")
	// ErrUnknownCA says that the server's certificate is from no CA that is trusted.
	ErrUnknownCA = errors.New("the server's certificate is signed by an unknown authority")

	errPlainRedirect    = errors.New("the server redirects to a URL that is not https")
	errTooManyRedirects = fmt.Errorf("the server redirects more than %d times", maxRedirects)
)

// Fetch returns the checksum that the file at fileURL gives for an image. It trusts the system's CAs and those of caBundle.
func Fetch(ctx context.Context, fileURL, imageURL, caBundle string) (string, error) {
	image, err := url.Parse(imageURL)
	if err != nil {
		return "", errors.New("the image's URL is malformed")
	}
	file, err := download(ctx, fileURL, caBundle)
	if err != nil {
		return "", err
	}
	return Find(file, image.Path)
}

func download(ctx context.Context, fileURL, caBundle string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, fileURL, nil)
	if err != nil {
		return nil, errors.New("the URL is malformed")
	}
	if request.URL.Scheme != "https" {
		return nil, ErrPlainHTTP
	}
	transport := &http.Transport{
		Proxy:                  http.ProxyFromEnvironment,
		TLSClientConfig:        &tls.Config{MinVersion: tls.VersionTLS12, RootCAs: httpclient.Roots(caBundle)},
		TLSHandshakeTimeout:    fetchTimeout,
		MaxResponseHeaderBytes: httpclient.MaxHeaderSize,
		DisableKeepAlives:      true,
	}
	client := http.Client{
		Transport:     httpclient.Bounded{Next: httpmetrics.Counted("checksum", transport), Limit: maxFileSize},
		CheckRedirect: checkRedirect,
		Timeout:       fetchTimeout,
	}
	reply, err := client.Do(request)
	if err != nil {
		return nil, explain(err)
	}
	defer func() { _ = reply.Body.Close() }()
	if reply.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answers %d %s", reply.StatusCode, http.StatusText(reply.StatusCode))
	}
	file, err := io.ReadAll(reply.Body)
	if err != nil {
		return nil, explain(err)
	}
	return file, nil
}

func checkRedirect(next *http.Request, earlier []*http.Request) error {
	switch {
	case next.URL.Scheme != "https":
		return errPlainRedirect
	case len(earlier) > maxRedirects:
		return errTooManyRedirects
	}
	// The first URL may have a token in its query.
	next.Header.Del("Referer")
	return nil
}

// explain names the cause in words of its own. Go's errors quote malformed replies, the targets of redirects and the names in certificates.
func explain(err error) error {
	failure, isNetwork := errors.AsType[net.Error](err)
	switch {
	case errors.Is(err, errPlainRedirect):
		return errPlainRedirect
	case errors.Is(err, errTooManyRedirects):
		return errTooManyRedirects
	case isA[*http.MaxBytesError](err):
		return fmt.Errorf("the file is larger than %d MiB", maxFileSize>>20)
	case isA[x509.UnknownAuthorityError](err):
		return ErrUnknownCA
	case isA[x509.HostnameError](err):
		return errors.New("the server's certificate is for another name")
	case isA[*tls.CertificateVerificationError](err):
		return errors.New("the server's certificate has expired, or is otherwise invalid")
	case isA[*net.DNSError](err):
		return errors.New("the manager cannot resolve the server's name")
	case isNetwork && failure.Timeout():
		return fmt.Errorf("the file did not arrive within %s", fetchTimeout)
	case isA[*net.OpError](err):
		return errors.New("the manager's connection to the server failed")
	}
	return errors.New("the server's answer is not valid HTTPS")
}

func isA[E error](err error) bool {
	var target E
	return errors.As(err, &target)
}
