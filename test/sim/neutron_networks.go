package sim

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/google/uuid"
)

// maxMTU is what a Geneve network leaves of 1500 bytes.
const maxMTU = 1442

type network struct {
	resource
	External     bool     `json:"router:external"`
	Shared       bool     `json:"shared"`
	Up           *bool    `json:"admin_state_up"`
	PortSecurity *bool    `json:"port_security_enabled"`
	MTU          int      `json:"mtu"`
	Status       string   `json:"status"`
	Subnets      []string `json:"subnets"`
}

func (c *Cloud) addNetwork(owner *caller, made *network) *reply {
	made.MTU = cmp.Or(made.MTU, maxMTU)
	if refusal := checkMTU(made.MTU); refusal != nil {
		return refusal
	}
	made.assign(owner)
	made.public, made.Status, made.Subnets = made.External || made.Shared, "ACTIVE", []string{}
	made.Up, made.PortSecurity = orTrue(made.Up), orTrue(made.PortSecurity)
	c.networks = append(c.networks, made)
	return nil
}

// shareNetwork takes the one kind of RBAC policy that is modelled. It shares the subnets that the network has by then.
func (c *Cloud) shareNetwork(r request) reply {
	var policy struct {
		ID       string `json:"id"`
		Type     string `json:"object_type"`
		Action   string `json:"action"`
		ObjectID string `json:"object_id"`
		Target   string `json:"target_tenant"`
	}
	if !r.member("rbac_policy", &policy) || policy.Type != "network" || policy.Action != "access_as_shared" {
		return malformed
	}
	shared := lookUp(r.caller, c.networks, policy.ObjectID)
	if shared == nil || !r.sees(shared.ProjectID) {
		return *notFound("Network", policy.ObjectID)
	}
	policy.ID, shared.sharedWith = uuid.NewString(), append(shared.sharedWith, policy.Target)
	for _, each := range c.subnetsOf(shared.ID) {
		each.sharedWith = shared.sharedWith
	}
	return created("rbac_policy", policy)
}

func (n *network) isSharedWith(who *caller) bool {
	return n.Shared || slices.Contains(n.sharedWith, who.projectID)
}

func checkMTU(mtu int) *reply {
	if mtu > maxMTU {
		return invalidInput("Requested MTU is too big, maximum is %d", maxMTU)
	}
	return nil
}

func orTrue(value *bool) *bool { return new(value == nil || *value) }

// updateNetwork leaves the port security of existing ports as it is.
func (c *Cloud) updateNetwork(r request, old *network) *reply {
	var change struct {
		labels
		MTU          int   `json:"mtu"`
		PortSecurity *bool `json:"port_security_enabled"`
	}
	if err := r.strictMember("network", &change); err != nil {
		return unrecognized(err)
	}
	if refusal := checkMTU(change.MTU); refusal != nil {
		return refusal
	}
	old.MTU, old.PortSecurity = cmp.Or(change.MTU, old.MTU), cmp.Or(change.PortSecurity, old.PortSecurity)
	return nil
}

func (c *Cloud) removeNetwork(old *network) *reply {
	if slices.ContainsFunc(c.ports, func(p *port) bool { return p.network == old }) {
		return neutronFault(http.StatusConflict, "NetworkInUse",
			"Unable to complete operation on network %s. There are one or more ports still in use on the network.", old.ID)
	}
	c.subnets = where(c.subnets, func(s *subnet) bool { return s.NetworkID != old.ID })
	return nil
}
