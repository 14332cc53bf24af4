package doctor

import (
	"context"
	"fmt"
	"strings"

	"github.com/ironstack/ironstack/internal/openstack"
)

// cloud is one login, which is checked once however many objects use it.
type cloud struct {
	*openstack.Checkup
	name   string
	isOpen bool
}

// connect returns nil if the cloud cannot be used, which it has then reported.
func (v *visit) connect(ctx context.Context, source openstack.Source) *cloud {
	name := "cloud " + source.Cloud
	credentials, err := openstack.ParseCredentials(source)
	if err != nil {
		v.judge(name, err, "Mend the entry. The manager reads it by the same rules.")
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
	if c.isOpen = err == nil; !c.isOpen {
		v.judge(c.name+", login", err, advise(err))
		return
	}
	v.report(Check{Subject: c.name + ", login", Verdict: Passed, Message: fmt.Sprintf("project %s in region %q", place.ProjectID, place.Region)})
	for _, service := range c.Services(ctx) {
		if subject := c.name + ", " + service.Subject; service.Err != nil && service.NeededFor != "" {
			v.report(Check{subject, Warning, service.Err.Error(), "Only " + service.NeededFor + " cannot work without it. " + advise(service.Err)})
		} else {
			v.judge(subject, service.Err, advise(service.Err))
		}
	}
}

func advise(err error) string {
	switch kind := openstack.KindOf(err); {
	case err == nil:
		return ""
	case kind == openstack.Unauthorized:
		return "Check the user, the password, the project and their domains, or make a new application credential."
	case kind == openstack.NoService:
		return "Set region_name and interface to what the catalog has, or give the service an endpoint_override."
	case kind == openstack.NotFound:
		return "Correct the reference, or create it, or have it shared with the project."
	case kind == openstack.Ambiguous:
		return "Refer to one of them by its id."
	case strings.Contains(err.Error(), "certificate"):
		return "Give the cloud's CA with --cacert, and put it in the Secret as cacert: a path in clouds.yaml is not opened."
	case kind == openstack.Unavailable:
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
		v.report(Check{subject, unknown, err.Error(), "Use an admin's entry: an InstanceHA needs one, and so does finding the hosts that lack a BMC."})
	} else {
		v.report(Check{Subject: subject, Verdict: Passed, Message: fmt.Sprint(len(hosts))})
	}
	return hosts
}
