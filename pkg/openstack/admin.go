package openstack

import (
	"github.com/ironstack/ironstack/pkg/budget"
	"github.com/ironstack/ironstack/pkg/openstack/config"
)

// An evacuation is urgent, and several can run at once.
const adminRequestsPerSecond, adminRequestBurst = 50, 100

// Admin is the client of the compute hosts of a region, and of the instances of all its projects. It has no poller.
type Admin struct {
	session *Session
}

// NewAdmin makes no call.
func NewAdmin(c config.Credentials) *Admin {
	session := newSession(c, newCloudLimits(), budget.ForAdmin())
	session.client.SetRateLimit(config.Compute, adminRequestsPerSecond, adminRequestBurst)
	return &Admin{session}
}

// Region is known once a call has succeeded, unless Nova is reached through an override.
func (a *Admin) Region() string { return a.session.ProjectScope().Region }

// Close drops the idle connections.
func (a *Admin) Close() { a.session.client.Close() }
