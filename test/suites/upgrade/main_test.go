// Package upgrade has the scenarios of what releases have stored.
package upgrade

import (
	"testing"

	"github.com/ironstack/ironstack/test/framework/suite"
)

func TestMain(m *testing.M) { suite.Main(m) }
