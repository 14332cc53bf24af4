package doctor

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/fence"
	"github.com/ironstack/ironstack/pkg/openstack/config"
)

const (
	bmcTimeout = 30 * time.Second
	bmcsAtOnce = 32
)

var bmcAdvice = map[string]string{
	v1alpha1.ReasonNoFenceDevice: "Give the host an entry of its own, with agent, ipaddr, login and passwd.",
	v1alpha1.ReasonBMCUnreachable: "Check ipaddr, ipport and tls. " +
		"If the BMCs have a network of their own, run this from there, and give the InstanceHA a dedicated pod.",
	v1alpha1.ReasonBMCAuthenticationFailed: "Correct login and passwd before you try again: BMCs lock an account after a few failures.",
	v1alpha1.ReasonBMCError:                "Check uuid and tls. For a private CA give --bmc-ca, and the InstanceHA a caBundleSecretName.",
}

func (v *visit) checkInstanceHA(ctx context.Context, o object, spec v1alpha1.InstanceHASpec) {
	hosts := v.computeHosts(ctx, v.cloudOf(ctx, o, spec.IdentityRef), Failed)
	data, err := v.secret(o.GetNamespace(), spec.FencingSecret)
	bundle, bundleErr := v.secret(o.GetNamespace(), spec.CABundleSecretName)
	options := fence.Options{CABundle: v.BMCs.CABundle, Insecure: spec.DisableCertificateVerification || v.BMCs.Insecure}
	for _, file := range bundle {
		options.CABundle += "\n" + config.ReadCertificates(file)
	}
	switch err := errors.Join(err, bundleErr); {
	case err != nil:
		v.reportResult(o.String(), err, "Fix the Secret.")
	case data != nil:
		v.checkFencing(ctx, File{"Secret " + string(spec.FencingSecret), data[fence.SecretKey]}, options, hosts, spec.BareMetalHosts)
	case spec.FencingSecret != "" && v.Fencing != nil:
		v.checkFencing(ctx, *v.Fencing, options, hosts, spec.BareMetalHosts)
		v.Fencing = nil
	case spec.FencingSecret != "":
		v.report(Check{
			o.String() + ", fencingSecret", Warning, "its BMCs were not checked", "Give --fencing, or the Secret among the manifests.",
		})
	}
}

// checkFencing asks each BMC for its power. Without Nova's hosts it takes those of the file.
func (v *visit) checkFencing(
	ctx context.Context, file File, options fence.Options, hosts []string, throughIronic []v1alpha1.ComputeBareMetalHost,
) {
	entries, err := fence.Parse(file.Data)
	if err == nil && len(entries) == 0 {
		err = errors.New("has no host")
	}
	if !v.reportResult(file.Name, err, "Fix the file: it has FencingConfig, and below that an entry for each compute host.") {
		return
	}
	if hosts == nil {
		for _, entry := range entries {
			hosts = append(hosts, entry.Host)
		}
	}
	assigned := fence.Assign(append(entries, fence.EntriesOf(throughIronic)...), hosts)
	hosts = slices.Sorted(maps.Keys(assigned))
	checks := make([]Check, len(hosts))
	var group errgroup.Group
	group.SetLimit(bmcsAtOnce)
	for at, host := range hosts {
		group.Go(func() error {
			checks[at] = checkBMC(ctx, assigned[host], options)
			return nil
		})
	}
	_ = group.Wait()
	for _, each := range checks {
		v.report(each)
	}
}

func checkBMC(ctx context.Context, entry fence.Entry, options fence.Options) Check {
	subject := "BMC of " + entry.Host
	switch {
	case entry.Problem.Reason != "":
		return Check{subject, Failed, entry.Problem.Message, bmcAdvice[v1alpha1.ReasonNoFenceDevice]}
	case entry.Agent == fence.AgentBareMetalHost:
		return Check{Subject: subject, Verdict: Passed, Message: "is left to Ironic"}
	case entry.Agent == fence.AgentNoop:
		return Check{
			subject, Warning, "the agent noop fences nothing",
			"Give the host a BMC. With spec.allowNoopFencing, a host that still runs corrupts its instances' disks.",
		}
	}
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(entry.Timeout, bmcTimeout))
	defer cancel()
	if err := fence.Open(entry, options).Check(ctx); err != nil {
		return Check{subject, Failed, err.Error(), bmcAdvice[fence.ReasonOf(err)]}
	}
	if entry.IsPlainHTTP() {
		return Check{
			subject, Warning, "its password goes in the clear", "If the BMC speaks HTTPS, give that port as ipport, and leave tls out.",
		}
	}
	return Check{Subject: subject, Verdict: Passed}
}
