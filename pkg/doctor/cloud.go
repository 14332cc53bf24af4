package doctor

import (
	"context"
	"fmt"
	"strings"

	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
)

// cloud is one login, which is checked once however many objects use it.
type cloud struct {
	*openstack.Checkup
	name   string
	isOpen bool
}

// connect returns nil if the cloud cannot be used, which it has then reported.
func (v *visit) connect(ctx context.Context, source config.Source) *cloud {
	name := "cloud " + source.Cloud
	credentials, err := config.ParseCredentials(source)
	if err != nil {
		v.reportResult(name, err, "Fix the entry. The manager reads it by the same rules.")
		return nil
	}
	if v.clouds[credentials] == nil {
		v.clouds[credentials] = &cloud{Checkup: openstack.NewCheckup(credentials), name: name}
		v.checkCloud(ctx, v.clouds[credentials])
	}
	if !v.clouds[credentials].isOpen {
		return nil
	}
	return v.clouds[credentials]
}

func (v *visit) checkCloud(ctx context.Context, c *cloud) {
	place, err := c.Login(ctx)
	c.isOpen = err == nil
	if !c.isOpen {
		v.reportResult(c.name+", login", err, advise(err))
		return
	}
	v.report(Check{
		Subject: c.name + ", login", Verdict: Passed, Message: fmt.Sprintf("project %s in region %q", place.ProjectID, place.Region),
	})
	for _, service := range c.Services(ctx) {
		if subject := c.name + ", " + service.Subject; service.Err != nil && service.NeededFor != "" {
			v.report(Check{
				subject, Warning, service.Err.Error(), "Only " + service.NeededFor + " cannot work without it. " + advise(service.Err),
			})
		} else {
			v.reportResult(subject, service.Err, advise(service.Err))
		}
	}
}

func advise(err error) string {
	switch kind := transport.KindOf(err); {
	case err == nil:
		return ""
	case kind == transport.Unauthorized:
		return "Check the user, the password, the project and their domains, or make a new application credential."
	case kind == transport.NoService:
		return "Set region_name and interface to what the catalog has, or give the service an endpoint_override."
	case kind == transport.NotFound:
		return "Correct the reference, or create it, or have it shared with the project."
	case kind == transport.Ambiguous:
		return "Refer to one of them by its id."
	case strings.Contains(err.Error(), "certificate"):
		return "Give the cloud's CA with --cacert, and put it in the Secret as cacert: a path in clouds.yaml is not opened."
	case kind == transport.Unavailable:
		return "Check the URL, DNS and any proxy. The manager's pod must reach the service too."
	case strings.Contains(err.Error(), "answered 406"):
		return "The service is too old for Ironstack: have it upgraded."
	}
	return "Ask the cloud's admin for a role that allows this."
}

// computeHosts returns nil if they are not known.
func (v *visit) computeHosts(ctx context.Context, c *cloud, unknown Verdict) []string {
	if c == nil {
		return nil
	}
	hosts, err := c.ComputeHosts(ctx)
	if subject := c.name + ", compute hosts"; err != nil {
		v.report(Check{
			subject, unknown, err.Error(), "Use an admin's entry: an InstanceHA needs one, and so does finding the hosts that lack a BMC.",
		})
	} else {
		v.report(Check{Subject: subject, Verdict: Passed, Message: fmt.Sprint(len(hosts))})
	}
	return hosts
}
