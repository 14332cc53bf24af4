// Package chaos has the scenarios of a fault at each write of a life cycle.
package chaos

import (
	"testing"

	"github.com/ironstack/ironstack/test/framework/suite"
)

func TestMain(m *testing.M) { suite.Main(m) }
