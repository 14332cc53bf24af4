// Package manager has the scenarios of the manager as a whole: its lease, its metrics and its tenants.
package manager

import (
	"testing"

	"github.com/ironstack/ironstack/test/framework/suite"
)

func TestMain(m *testing.M) { suite.Main(m) }
