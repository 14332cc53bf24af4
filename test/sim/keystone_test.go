package sim

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestDeletedUserLosesTokensAndApplicationCredentials(t *testing.T) {
	g := NewWithT(t)
	cloud, err := Start(Options{})
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { _ = cloud.Close() })
	call := func(token, method, path, body string) *httptest.ResponseRecorder {
		asked, answered := httptest.NewRequestWithContext(t.Context(), method, path, strings.NewReader(body)), httptest.NewRecorder()
		asked.Header.Set("X-Auth-Token", token)
		cloud.mux.ServeHTTP(answered, asked)
		return answered
	}
	logIn := func(account string) string {
		return call("", "POST", "/identity/v3/auth/tokens", fmt.Sprintf(`{"auth": {"identity": {"password": {"user": {"password": %[1]q,
			"name": %[1]q, "domain": {"id": "default"}}}}, "scope": {"project": {"name": %[1]q, "domain": {"id": "default"}}}}}`,
			account)).Header().Get("X-Subject-Token")
	}
	const credential = `"application_credential": {"id": "robot", "secret": "secret"}`
	const asRobot = `{"auth": {"identity": {"methods": ["application_credential"], ` + credential + `}}}`
	admin, tenant := logIn(Admin), logIn(Tenant)
	account := "/identity/v3/users/" + cloud.tokens[tenant].userID
	g.Expect(call(tenant, "POST", account+"/application_credentials", "{"+credential+"}")).To(HaveHTTPStatus(http.StatusCreated))
	g.Expect(call("", "POST", "/identity/v3/auth/tokens", asRobot)).To(HaveHTTPStatus(http.StatusCreated))

	g.Expect(call(admin, "DELETE", account, "")).To(HaveHTTPStatus(http.StatusNoContent))
	g.Expect(call("", "POST", "/identity/v3/auth/tokens", asRobot)).To(HaveHTTPStatus(http.StatusUnauthorized))
	g.Expect(call(tenant, "GET", "/compute/v2.1/limits", "")).To(HaveHTTPStatus(http.StatusUnauthorized))
	g.Expect(call(admin, "GET", "/compute/v2.1/limits", "")).To(HaveHTTPStatus(http.StatusOK))
}
