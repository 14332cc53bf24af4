// Package clusters has the scenarios of clusters, Machines and their templates.
package clusters

import (
	"testing"

	"github.com/ironstack/ironstack/test/framework/suite"
)

func TestMain(m *testing.M) { suite.Main(m) }
