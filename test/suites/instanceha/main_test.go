// Package instanceha has the scenarios of fencing, evacuation and remediation.
package instanceha

import (
	"testing"

	"github.com/ironstack/ironstack/test/framework/suite"
)

func TestMain(m *testing.M) { suite.Main(m) }
