// Package metal has the scenarios of hosts, BareMetalServers, Ironic and keepalived.
package metal

import (
	"testing"

	"github.com/ironstack/ironstack/test/framework/suite"
)

func TestMain(m *testing.M) { suite.Main(m) }
