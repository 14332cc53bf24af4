// Package servers has the scenarios of OpenStackServers and floating IP pools.
package servers

import (
	"testing"

	"github.com/ironstack/ironstack/test/framework/suite"
)

func TestMain(m *testing.M) { suite.Main(m) }
