package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/crd"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/openstack/config"
)

func (v *visit) checkObject(ctx context.Context, o object) {
	if !o.isOurs() {
		return
	}
	if crd.Schema(o.GetKind()) == nil || o.GetAPIVersion() != v1alpha1.GroupVersion.String() {
		v.reportResult(o.String(), fmt.Errorf("%s has no such kind", o.GetAPIVersion()),
			"Correct the kind, or the apiVersion, which is "+v1alpha1.GroupVersion.String()+".")
		return
	}
	faults := crd.Check(o.Unstructured)
	for _, fault := range faults[:min(len(faults), mostFailures)] {
		v.reportResult(o.String(), errors.New(fault.String()), "Fix the manifest: the API server would refuse it.")
	}
	if len(faults) > mostFailures {
		v.reportResult(o.String(), fmt.Errorf("has %d more faults", len(faults)-mostFailures), "")
	}
	if len(faults) > 0 {
		return
	}
	v.report(Check{Subject: o.String(), Verdict: Passed, Message: "is valid"})
	switch o.GetKind() {
	case "OpenStackServer":
		v.checkServer(ctx, o, specOf[v1alpha1.OpenStackServerSpec](o, "spec"))
	case "IronstackMachine":
		v.checkMachine(ctx, o, specOf[v1alpha1.IronstackMachineSpec](o, "spec").OpenStack)
	case "IronstackMachineTemplate":
		if !v.isOfClass(o) {
			v.checkMachine(ctx, o, specOf[v1alpha1.IronstackMachineSpec](o, "spec", "template", "spec").OpenStack)
		}
	case "IronstackCluster":
		v.checkCluster(ctx, o, specOf[v1alpha1.IronstackClusterSpec](o, "spec"))
	case "OpenStackFloatingIPPool":
		v.checkPool(ctx, o, specOf[v1alpha1.OpenStackFloatingIPPoolSpec](o, "spec"))
	case "InstanceHA":
		v.checkInstanceHA(ctx, o, specOf[v1alpha1.InstanceHASpec](o, "spec"))
	}
}

// specOf is zero for an object that is not valid.
func specOf[T any](o object, path ...string) T {
	spec, _ := as[T](o.at(path...))
	return spec
}

// cloudOf takes the Secret of the manifests, which is what the manager will get, or else the user's own clouds.yaml.
func (v *visit) cloudOf(ctx context.Context, o object, ref v1alpha1.OpenStackIdentityReference) *cloud {
	secret := v1alpha1.SecretReference{Name: ref.Name, Namespace: v1alpha1.NamespaceName(o.GetNamespace())}
	if ref.Type == v1alpha1.IdentityCluster {
		secret = v1alpha1.SecretReference{}
		if identity, exists := v.find("OpenStackClusterIdentity", "", string(ref.Name)); exists {
			secret = specOf[v1alpha1.OpenStackClusterIdentitySpec](identity, "spec").SecretRef
		}
	}
	source := v.Cloud
	data, err := v.secret(string(secret.Namespace), secret.Name)
	if data != nil {
		source, err = config.SourceIn(data)
	}
	switch {
	case err != nil:
		v.reportResult(o.String()+", identityRef", err, "Fix the Secret.")
		return nil
	case source.CloudsYAML == nil:
		v.reportResult(o.String()+", identityRef", errors.New("there are no credentials to look up its names with"),
			"Give --clouds, or the Secret "+string(ref.Name)+" among the manifests.")
		return nil
	}
	source.Cloud, source.Region = ref.CloudName, ref.Region
	return v.connect(ctx, source)
}

func (v *visit) reportFindings(o object, prefix string, found []openstack.Finding) {
	for _, each := range found {
		if subject := o.String() + ", " + prefix + each.Subject; each.IsWarning {
			v.report(Check{subject, Warning, each.Err.Error(), each.Advice})
		} else {
			v.reportResult(subject, each.Err, cmp.Or(each.Advice, advise(each.Err)))
		}
	}
}

func (v *visit) checkServer(ctx context.Context, o object, spec v1alpha1.OpenStackServerSpec) {
	switch c := v.cloudOf(ctx, o, spec.IdentityRef); {
	case c == nil:
	case spec.Adopt != nil:
		v.reportFindings(o, "", []openstack.Finding{{Subject: "adopt.id", Err: c.Adoption(ctx, spec.Adopt.ID)}})
	default:
		v.reportFindings(o, "", c.Instance(ctx, spec.OpenStackInstanceSpec))
	}
}

func (v *visit) checkMachine(ctx context.Context, o object, spec *v1alpha1.OpenStackMachineSpec) {
	if spec == nil {
		return
	}
	var c *cloud
	placed := v.placementOf(o)
	switch identities := v.identities[o.GetNamespace()]; {
	case spec.IdentityRef != nil:
		c = v.cloudOf(ctx, o, *spec.IdentityRef)
	case placed.cluster != nil:
		c = v.cloudOf(ctx, o, placed.cluster.OpenStack.IdentityRef)
	case len(identities) == 1:
		c = v.cloudOf(ctx, o, identities[0])
	case v.Cloud.Cloud != "":
		c = v.connect(ctx, v.Cloud)
	default:
		v.reportResult(o.String()+", identityRef", errors.New("it is not known whose credentials it gets"),
			"Give --cloud, or its one IronstackCluster among the manifests.")
	}
	if c == nil {
		return
	}
	if placed.isControlPlane && placed.cluster != nil {
		placed.failureDomains = append(placed.failureDomains, c.ControlPlaneZones(ctx, placed.cluster.OpenStack)...)
	}
	v.reportFindings(o, "", c.Instance(ctx, spec.OpenStackInstanceSpec, placed.failureDomains...))
}

func (v *visit) checkCluster(ctx context.Context, o object, spec v1alpha1.IronstackClusterSpec) {
	if spec.OpenStack == nil {
		return
	}
	if c := v.cloudOf(ctx, o, spec.OpenStack.IdentityRef); c != nil {
		v.reportFindings(o, "", c.Cluster(ctx, spec, v.podCIDRsOf(o)))
		if bastion := spec.OpenStack.Bastion; bastion.IsEnabled() {
			instance := bastion.Spec.OpenStackInstanceSpec
			instance.AvailabilityZone = cmp.Or(bastion.AvailabilityZone, instance.AvailabilityZone)
			v.reportFindings(o, "openStack.bastion.spec.", c.Instance(ctx, instance))
		}
	}
}

func (v *visit) checkPool(ctx context.Context, o object, spec v1alpha1.OpenStackFloatingIPPoolSpec) {
	if c := v.cloudOf(ctx, o, spec.IdentityRef); c != nil {
		found := []openstack.Finding{{Subject: "floatingIPNetwork", Err: c.ExternalNetwork(ctx, spec.FloatingIPNetwork)}}
		for at, address := range spec.PreAllocatedFloatingIPs {
			found = append(found, openstack.Finding{
				Subject: fmt.Sprintf("preAllocatedFloatingIPs[%d]", at), Err: c.FloatingIP(ctx, address),
			})
		}
		v.reportFindings(o, "", found)
	}
}
