package project

import (
	"github.com/gophercloud/gophercloud/v2/openstack/loadbalancer/v2/listeners"
	"github.com/gophercloud/gophercloud/v2/openstack/loadbalancer/v2/loadbalancers"
	"github.com/gophercloud/gophercloud/v2/openstack/loadbalancer/v2/monitors"
	"github.com/gophercloud/gophercloud/v2/openstack/loadbalancer/v2/pools"
)

// Balancers returns the project's load balancers.
func (p *Project) Balancers() []loadbalancers.LoadBalancer {
	return list(p, loadbalancers.List(p.Member.LoadBalancer, loadbalancers.ListOpts{ProjectID: p.ID}), loadbalancers.ExtractLoadBalancers)
}

// Listeners returns those of a load balancer.
func (p *Project) Listeners(balancerID string) []listeners.Listener {
	return list(p, listeners.List(p.Member.LoadBalancer, listeners.ListOpts{LoadbalancerID: balancerID}), listeners.ExtractListeners)
}

// Pools returns those of a load balancer.
func (p *Project) Pools(balancerID string) []pools.Pool {
	return list(p, pools.List(p.Member.LoadBalancer, pools.ListOpts{LoadbalancerID: balancerID}), pools.ExtractPools)
}

// Members returns those of a pool.
func (p *Project) Members(poolID string) []pools.Member {
	return list(p, pools.ListMembers(p.Member.LoadBalancer, poolID, nil), pools.ExtractMembers)
}

// Monitors returns the project's health monitors.
func (p *Project) Monitors() []monitors.Monitor {
	return list(p, monitors.List(p.Member.LoadBalancer, monitors.ListOpts{ProjectID: p.ID}), monitors.ExtractMonitors)
}

// DeleteBalancer deletes a load balancer with all its parts.
func (p *Project) DeleteBalancer(id string) {
	p.check(loadbalancers.Delete(p.ctx(), p.Member.LoadBalancer, id, loadbalancers.DeleteOpts{Cascade: true}).Err)
}
