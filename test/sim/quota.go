package sim

func (c *Cloud) limit(projectID, what string) int {
	if limit, set := c.quotas[projectID][what]; set {
		return limit
	}
	return -1
}

func (c *Cloud) setQuota(key string) func(request) reply {
	return adminOnly(func(r request) reply {
		limits := c.quotas[r.id()]
		if !r.member(key, &limits) {
			return malformed
		}
		c.quotas[r.id()] = limits
		return ok(key, limits)
	})
}
