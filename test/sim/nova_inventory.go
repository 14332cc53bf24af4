package sim

import (
	"net/http"
	"slices"
)

type keyPair struct {
	Name      string `json:"name"`
	PublicKey string `json:"public_key"`
	UserID    string `json:"user_id"`
}

func (n nova) routeInventory(root string) {
	n.route("GET"+root+"/os-availability-zone", n.listZones)
	n.route("GET"+root+"/os-availability-zone/detail", adminOnly(n.listZones))
	n.route("GET"+root+"/limits", func(r request) reply {
		used := n.usage(r.projectID)
		return ok("limits", map[string]map[string]int{"absolute": {
			"maxTotalInstances": n.limit(r.projectID, "instances"), "totalInstancesUsed": used["instances"],
			"maxTotalCores": n.limit(r.projectID, "cores"), "totalCoresUsed": used["cores"],
			"maxTotalRAMSize": n.limit(r.projectID, "ram"), "totalRAMUsed": used["ram"],
		}})
	})
	n.route("PUT"+root+"/os-quota-sets/{id}", n.setQuota("quota_set"))
	n.routeKeyPairs(root)
	n.routeServerGroups(root)
}

func (n nova) listZones(request) reply {
	type state struct {
		Available bool `json:"available"`
	}
	type zone struct {
		Name  string `json:"zoneName"`
		State state  `json:"zoneState"`
	}
	var zones []zone
	for _, each := range n.hosts {
		if listed := (zone{each.Zone, state{true}}); !slices.Contains(zones, listed) {
			zones = append(zones, listed)
		}
	}
	return ok("availabilityZoneInfo", zones)
}

func (c *Cloud) keyPair(who *caller, name string) *keyPair {
	return first(c.keyPairs, func(each *keyPair) bool { return each.Name == name && each.UserID == who.userID })
}

func (n nova) routeKeyPairs(root string) {
	n.route("POST"+root+"/os-keypairs", func(r request) reply {
		made := &keyPair{UserID: r.userID}
		if !r.member("keypair", made) || made.Name == "" {
			return malformed
		}
		if n.keyPair(r.caller, made.Name) != nil {
			return fault(http.StatusConflict, "Key pair '%s' already exists.", made.Name)
		}
		n.keyPairs = append(n.keyPairs, made)
		if microversion(r) < 2 {
			return ok("keypair", made)
		}
		return created("keypair", made)
	})
	n.route("GET"+root+"/os-keypairs", func(r request) reply {
		wrapped := []map[string]*keyPair{}
		for _, own := range where(n.keyPairs, func(each *keyPair) bool { return each.UserID == r.userID }) {
			wrapped = append(wrapped, map[string]*keyPair{"keypair": own})
		}
		return ok("keypairs", wrapped)
	})
	n.route(root[1:]+"/os-keypairs/{id}", func(r request) reply {
		found := n.keyPair(r.caller, r.id())
		switch {
		case found == nil:
			return fault(http.StatusNotFound, "Keypair %s not found for user %s", r.id(), r.userID)
		case r.Method != http.MethodDelete:
			return ok("keypair", found)
		}
		n.keyPairs = without(n.keyPairs, found)
		if microversion(r) < 2 {
			return accepted
		}
		return noContent
	})
}
