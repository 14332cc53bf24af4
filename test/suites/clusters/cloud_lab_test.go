//go:build e2e

package clusters

import (
	"fmt"

	. "github.com/onsi/gomega"

	"github.com/ironstack/ironstack/test/framework/project"
	"github.com/ironstack/ironstack/test/framework/suite"
)

// failBalancer writes to Octavia's database what its worker would after a failure, which the empty drivers never have.
func failBalancer(s *suite.Scenario, id string) (mend func()) {
	set := func(from, to string) {
		query := fmt.Sprintf("update octavia.load_balancer set provisioning_status = '%s' where provisioning_status = '%s' and id = "+
			"'%s'; select row_count()", to, from, id)
		s.Eventually(func() (string, error) {
			return project.OnCloudHost(s.T, "mariadb", "--no-defaults", "-S", "/run/mysql.sock", "-Ne", query)
		}).Should(Equal("1"))
	}
	set("ACTIVE", "ERROR")
	return func() { set("ERROR", "ACTIVE") }
}
