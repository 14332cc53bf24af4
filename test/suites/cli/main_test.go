// Package cli has the scenarios of the command, the manual and `clusterctl move`.
package cli

import (
	"testing"

	"github.com/ironstack/ironstack/test/framework/suite"
)

func TestMain(m *testing.M) { suite.Main(m) }
