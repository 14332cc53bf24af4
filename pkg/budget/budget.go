// Package budget bounds the memory and the CPU that the replies of a tenant's clouds and clusters can take.
// A limit for each reply would not do, because a tenant chooses how many there are.
package budget

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"weak"

	"golang.org/x/time/rate"
)

const (
	mebibyte = 1 << 20
	// DefaultTenantMiB holds about 20,000 marked instances, and a listing of them.
	DefaultTenantMiB = 32
	// ofAdmin is for credentials that only an admin can give, and whose replies have what all projects have written.
	ofAdmin = 256 * mebibyte
	// readRate is several times what the fastest Nova sends, in the cost of replies a second.
	readRate, readBurst = 128 * mebibyte, 16 * mebibyte
)

// ErrExceeded is wrapped by the error of anything that is over a limit.
var ErrExceeded = errors.New("over the limit")

// Exceeded returns an error that ends with the limit.
func Exceeded(what, limit string) error { return fmt.Errorf("%s %w of %s", what, ErrExceeded, limit) }

// Budget is a number of bytes that several accounts share.
type Budget struct {
	// tenant is zero for an admin's.
	tenant Tenant
	// baseMiB is the limit before it is extended.
	baseMiB int64
	// largestReply bounds the cost of one reply, or of one item of a listing.
	largestReply, longestString int64
	reads                       *rate.Limiter
	parsing                     sync.Mutex

	mu          sync.Mutex
	limit, used int64
}

// Tenant is who has a budget.
type Tenant struct{ kind, name string }

// Namespace is the tenant of a namespace's own Secrets.
func Namespace(name string) Tenant { return Tenant{"namespace", name} }

// Identity is the tenant of a lent Secret. An admin keeps those of many projects in one namespace.
func Identity(name string) Tenant { return Tenant{"OpenStackClusterIdentity", name} }

var (
	tenantsMu sync.Mutex
	// tenants forgets a budget that nobody uses.
	tenants         = map[Tenant]weak.Pointer[Budget]{}
	tenantMiB int64 = DefaultTenantMiB
)

// SetTenantMiB sets the size of the budgets that are made from now on.
func SetTenantMiB(size int64) {
	tenantsMu.Lock()
	defer tenantsMu.Unlock()
	tenantMiB = size
}

// Of returns the budget of a tenant.
func Of(tenant Tenant) *Budget {
	tenantsMu.Lock()
	defer tenantsMu.Unlock()
	if known := tenants[tenant].Value(); known != nil {
		return known
	}
	b := &Budget{
		tenant: tenant, baseMiB: tenantMiB, limit: tenantMiB * mebibyte, largestReply: 16 * mebibyte, longestString: mebibyte / 4,
		reads: rate.NewLimiter(readRate, readBurst),
	}
	tenants[tenant] = weak.Make(b)
	runtime.AddCleanup(b, forget, tenant)
	return b
}

func forget(tenant Tenant) {
	tenantsMu.Lock()
	defer tenantsMu.Unlock()
	if tenants[tenant].Value() == nil {
		delete(tenants, tenant)
	}
}

// ForAdmin returns a budget that nothing else draws on, so that no tenant can use up what a fence needs.
func ForAdmin() *Budget {
	return &Budget{limit: ofAdmin, largestReply: ofAdmin / 4, longestString: ofAdmin, reads: rate.NewLimiter(rate.Inf, 0)}
}

// IsShared reports whether the budget is a tenant's.
func (b *Budget) IsShared() bool { return b.tenant != Tenant{} }

// Extend raises the limit, or lowers it again.
func (b *Budget) Extend(bytes int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.limit += bytes
}

// BeginParsing lets a tenant have one file parsed at a time: YAML can take a hundred times its size meanwhile.
func (b *Budget) BeginParsing() (done func()) {
	b.parsing.Lock()
	return b.parsing.Unlock
}

// Account is a part of a budget that is given back as a whole.
type Account struct {
	budget *Budget
	// The budget's lock guards these.
	held   int64
	closed bool
}

// Open returns an account that holds nothing.
func (b *Budget) Open() *Account { return &Account{budget: b} }

// Add takes bytes from the budget, or fails and takes none. A negative number gives them back.
func (a *Account) Add(bytes int64) error {
	b := a.budget
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case a.closed:
		return nil
	case bytes > 0 && b.used+bytes > b.limit && b.IsShared():
		return Exceeded("the memory that this "+b.tenant.kind+"'s replies take is",
			fmt.Sprint(b.baseMiB, " MiB (--tenant-budget-mib), and a share for each object"))
	case bytes > 0 && b.used+bytes > b.limit:
		return Exceeded("the memory that the replies take is", fmt.Sprint(b.limit/mebibyte, " MiB"))
	}
	a.held += bytes
	b.used += bytes
	return nil
}

// Close gives back all that the account holds. It counts nothing afterwards.
func (a *Account) Close() {
	a.budget.mu.Lock()
	defer a.budget.mu.Unlock()
	a.budget.used -= a.held
	a.held, a.closed = 0, true
}
