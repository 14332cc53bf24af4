package cluster

import (
	"cmp"
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	addonsv1 "sigs.k8s.io/cluster-api/api/addons/v1beta2"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/cloudprovider"
	"github.com/ironstack/ironstack/pkg/credentials"
	"github.com/ironstack/ironstack/pkg/openstack"
	"github.com/ironstack/ironstack/pkg/openstack/transport"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

const (
	cloudProviderField = "openStack.cloudProvider"
	// labelPoll paces the looks at a Cluster's labels, whose change wakes nobody.
	labelPoll = 5 * time.Second
)

// cloudProviderState is what this process remembers of a cluster's cloudProvider.
type cloudProviderState struct {
	discovery periodicTask
	// features were discovered for the inputs discoveredFor.
	features      features
	discoveredFor string
}

// features are what both the spec and the cloud allow.
type features struct {
	// provider is Octavia's. It is empty if Services get no load balancers.
	provider  string
	cinderCSI *cloudprovider.CinderCSI
}

// delivery is one try at handing a cluster's cloud provider to Cluster API.
type delivery struct {
	*reconciler
	applier *reconcile.Applier
	spec    *v1alpha1.CloudProvider
	login   openstack.Login
	set     *addonsv1.ClusterResourceSet
}

// +kubebuilder:rbac:groups=addons.cluster.x-k8s.io,resources=clusterresourcesets,verbs=get;list;watch;create;update;delete
// +kubebuilder:rbac:groups="",resources=secrets,verbs=get;create;update;delete

// workloadConnection tries the workload cluster's own credentials.
type workloadConnection struct{ credentials.Connection }

// reconcileCloudProvider keeps the ClusterResourceSet and its Secret. A failure leaves what was delivered before, and holds up a new
// cluster, whose Nodes would stay tainted. Cluster API can apply the set only once there is a control plane, so nothing waits for that.
func (r *reconciler) reconcileCloudProvider(ctx context.Context, s *scope) reconcile.Outcome {
	d := &delivery{
		reconciler: r, applier: r.ApplierOf(s.Memory, v1alpha1.IronstackClusterLabel),
		spec: ptr.Deref(s.cluster.Spec.OpenStack, v1alpha1.OpenStackClusterSpec{}).CloudProvider,
	}
	if d.spec == nil || d.spec.IdentityRef == nil {
		reconcile.Forget[workloadConnection](s.Memory)
	}
	if d.spec == nil {
		return s.aside(v1alpha1.CloudProviderAppliedCondition, false, d.withdraw(ctx, s))
	}
	outcome := reconcile.Steps(ctx, s, d.checkLabel, d.chooseLogin, d.discover, d.apply)
	if !outcome.IsDone() {
		s.aside(v1alpha1.CloudProviderAppliedCondition, true, outcome)
		return outcome
	}
	return outcome.Then(s.aside(v1alpha1.CloudProviderAppliedCondition, true, d.awaitApplied(s)))
}

func (d *delivery) checkLabel(_ context.Context, s *scope) reconcile.Outcome {
	if reconcile.ClusterName(s.owner) == s.owner.Name {
		return reconcile.Done()
	}
	return reconcile.Blocked(v1alpha1.ReasonClusterLabelMissing,
		"%s: a ClusterResourceSet selects by labels, so give Cluster %s the label %s=%[2]s",
		cloudProviderField, s.owner.Name, clusterv1.ClusterNameLabel).RetryAfter(labelPoll)
}

// chooseLogin takes only credentials that Keystone has accepted for the cluster's project. In another, the cloud provider
// would find no instance, and delete the Nodes.
func (d *delivery) chooseLogin(ctx context.Context, s *scope) reconcile.Outcome {
	ref, session := s.cluster.Spec.OpenStack.IdentityRef, s.session
	if own := d.spec.IdentityRef; own != nil {
		ref = v1alpha1.OpenStackIdentityReference{
			Type: v1alpha1.IdentitySecret, Name: own.Name, CloudName: own.CloudName, Region: s.session.ProjectScope().Region,
		}
	}
	outcome := d.refuseLent(ctx, s.cluster.Namespace, ref)
	if outcome.IsDone() && d.spec.IdentityRef != nil {
		connection, holder := reconcile.State[workloadConnection](s.Memory), s.connection.Holder
		holder.Kind += "CloudProvider"
		connection.Init(d.connector, s.Memory, holder)
		session, outcome = connection.Open(ctx, ref, s.session.ProjectScope(), s.Wake)
		outcome = outcome.Explained(" (" + cloudProviderField + ".identityRef)")
	}
	if outcome.IsDone() {
		d.login = session.Login()
	}
	return outcome
}

func (d *delivery) refuseLent(ctx context.Context, namespace string, ref v1alpha1.OpenStackIdentityReference) reconcile.Outcome {
	const advice = "and lent credentials never reach a workload cluster: set " + cloudProviderField +
		".identityRef to a Secret of this namespace with other credentials of the same project, such as an application credential"
	if ref.Type == v1alpha1.IdentityCluster {
		return reconcile.Blocked(v1alpha1.ReasonCredentialsLent,
			"OpenStackClusterIdentity %s lends the cluster's credentials, %s", ref.Name, advice)
	}
	switch lent, err := credentials.IsLent(ctx, d.Client, client.ObjectKey{Namespace: namespace, Name: string(ref.Name)}); {
	case err != nil:
		return reconcile.Failedf("listing the OpenStackClusterIdentities: %w", err)
	case lent:
		// The identity's end wakes only those who borrow it.
		return reconcile.Blocked(v1alpha1.ReasonCredentialsLent, "an OpenStackClusterIdentity lends Secret %s, %s", ref.Name, advice).
			RetryAfter(time.Minute)
	}
	return reconcile.Done()
}

// discover finds out what the cloud has. Once that is known, an outage holds up no new credential.
func (d *delivery) discover(ctx context.Context, s *scope) reconcile.Outcome {
	balancerID := s.record.entry(balancerRole).ID
	if !s.networkIsCurrent || s.apiEndpoint().Host == "" || endpointKindOf(&s.cluster.Spec) == byLoadBalancer && balancerID == "" {
		// The outcome of the network or the endpoint says why.
		return reconcile.Stop()
	}
	state, inputs := &s.cloudProvider, fingerprint(d.spec.LoadBalancer)+fingerprint(d.spec.CinderCSI)+d.login.Interface+balancerID
	outcome := s.run(ctx, &state.discovery, inputs, func(ctx context.Context, s *scope) reconcile.Outcome {
		found, err := d.findFeatures(ctx, s.session, balancerID)
		if err == nil {
			state.features, state.discoveredFor = found, inputs
		}
		return failed(cloudProviderField, err)
	})
	if state.discoveredFor == inputs {
		return outcome.NonBlocking()
	}
	return outcome
}

// findFeatures leaves out what the cloud lacks, because the cloud provider would exit.
func (d *delivery) findFeatures(ctx context.Context, session *openstack.Session, apiBalancerID string) (found features, _ error) {
	services, err := session.ServicesAt(ctx, d.login.Interface)
	if services.Octavia && ptr.Deref(d.spec.LoadBalancer.Enabled, true) {
		found.provider = d.spec.LoadBalancer.Provider
		if found.provider == "" {
			found.provider, err = defaultProvider(ctx, session, apiBalancerID)
		}
	}
	if csi := d.spec.CinderCSI; err == nil && services.Cinder && ptr.Deref(csi.Enabled, true) {
		found.cinderCSI = &cloudprovider.CinderCSI{Topology: ptr.Deref(csi.EnableTopology, false)}
		if csi.EnableTopology == nil {
			found.cinderCSI.Topology, err = session.CinderHasNovasZones(ctx)
		}
	}
	return found, err
}

// defaultProvider names one that the cloud has, which the cloud provider's own default, amphora, need not be.
func defaultProvider(ctx context.Context, session *openstack.Session, apiBalancerID string) (string, error) {
	if apiBalancerID != "" {
		balancer, err := openstack.LoadBalancers.Get(ctx, session, apiBalancerID)
		return balancer.Provider, err
	}
	names, err := session.LoadBalancerProviders(ctx)
	if transport.KindOf(err) == transport.Refused || err == nil && (len(names) == 0 || slices.Contains(names, cloudprovider.Amphora)) {
		return cloudprovider.Amphora, nil
	} else if err != nil {
		return "", err
	}
	return slices.Min(names), nil
}

// apiEndpoint has no host until there is one.
func (s *scope) apiEndpoint() v1alpha1.APIEndpoint {
	if given := s.owner.Spec.ControlPlaneEndpoint; given.IsValid() {
		return v1alpha1.APIEndpoint{Host: given.Host, Port: given.Port}
	}
	return ptr.Deref(s.cluster.Spec.ControlPlaneEndpoint, v1alpha1.APIEndpoint{})
}

// providerClusterName comes from the record, so it is the same after a move.
func (s *scope) providerClusterName() cloudprovider.ClusterName {
	return cloudprovider.NameFor(s.cluster.Name, s.record.Mark)
}

func (d *delivery) config(s *scope) cloudprovider.Config {
	config, cloud := cloudprovider.Config{Login: d.login}, s.cluster.Spec.OpenStack
	for _, each := range s.topology.subnets {
		config.NodeCIDRs = append(config.NodeCIDRs, each.prefix.String())
	}
	if s.cloudProvider.features.provider == "" {
		return config
	}
	config.LoadBalancer = &cloudprovider.LoadBalancer{
		Provider:          s.cloudProvider.features.provider,
		FloatingNetworkID: cmp.Or(idOf(s.seen.OpenStack.ExternalNetwork), s.topology.gatewayNetworkID),
		Internal:          !hasExternalNetwork(cloud), NodePortsOpen: cloud.ManagedSecurityGroups != nil,
		HasHosts: slices.ContainsFunc(s.machines, func(m machine) bool { return m.providerID != "" && m.instanceID() == "" }),
	}
	if len(s.topology.subnets) > 0 {
		config.LoadBalancer.SubnetID = s.topology.subnets[0].id
	}
	return config
}

// resourceSetMeta is that of the set and of its Secret.
func (s *scope) resourceSetMeta() metav1.ObjectMeta {
	labels := map[string]string{clusterv1.ClusterNameLabel: s.owner.Name}
	if shard, sharded := s.owner.Labels[clusterv1.WatchLabel]; sharded {
		labels[clusterv1.WatchLabel] = shard
	}
	return metav1.ObjectMeta{Namespace: s.cluster.Namespace, Name: s.owner.Name + "-cloud-provider", Labels: labels}
}

func (d *delivery) apply(ctx context.Context, s *scope) reconcile.Outcome {
	manifests, err := cloudprovider.Addon{
		Config: d.config(s), Spec: *d.spec, CinderCSI: s.cloudProvider.features.cinderCSI,
		ClusterName: s.providerClusterName(), Endpoint: s.apiEndpoint(), DigestKey: s.record.ID,
	}.Render()
	if err != nil {
		return reconcile.Blocked(v1alpha1.ReasonInvalidCredentials, "%s: %v", cloudProviderField, err)
	}
	secret := &corev1.Secret{ObjectMeta: s.resourceSetMeta(), Type: addonsv1.ClusterResourceSetSecretType, Data: manifests}
	d.set = &addonsv1.ClusterResourceSet{ObjectMeta: s.resourceSetMeta(), Spec: addonsv1.ClusterResourceSetSpec{
		ClusterSelector: metav1.LabelSelector{MatchLabels: map[string]string{clusterv1.ClusterNameLabel: s.owner.Name}},
		Resources:       []addonsv1.ResourceRef{{Kind: string(addonsv1.SecretClusterResourceSetResourceKind), Name: secret.Name}},
		Strategy:        string(addonsv1.ClusterResourceSetStrategyReconcile),
	}}
	return d.applier.Apply(ctx, s.cluster, secret, d.set)
}

func (d *delivery) awaitApplied(s *scope) reconcile.Outcome {
	switch applied := meta.FindStatusCondition(d.set.Status.Conditions, addonsv1.ClusterResourceSetResourcesAppliedCondition); {
	case applied != nil && applied.Status == metav1.ConditionTrue:
		return reconcile.Done()
	case applied == nil || !ptr.Deref(s.owner.Status.Initialization.ControlPlaneInitialized, false):
		return reconcile.Waiting(v1alpha1.ReasonWaitingForResourceSet,
			"Cluster API applies ClusterResourceSet %s once the control plane answers", d.set.Name)
	default:
		return reconcile.Waiting(v1alpha1.ReasonWaitingForResourceSet,
			"Cluster API has not applied ClusterResourceSet %s, and its own log says why: %s", d.set.Name, applied.Reason)
	}
}

// withdraw deletes the set and its Secret. Cluster API takes nothing out of a workload cluster.
func (d *delivery) withdraw(ctx context.Context, s *scope) reconcile.Outcome {
	key := client.ObjectKey{Namespace: s.cluster.Namespace, Name: s.resourceSetMeta().Name}
	for _, object := range []client.Object{&addonsv1.ClusterResourceSet{}, credentials.SecretMetadata()} {
		err := d.Client.Get(ctx, key, object)
		if err == nil && object.GetDeletionTimestamp().IsZero() && d.applier.Owns(s.cluster, object) {
			err = d.applier.Delete(ctx, object)
		}
		if client.IgnoreNotFound(err) != nil {
			return reconcile.Failedf("deleting ClusterResourceSet %s and its Secret: %w", key.Name, err)
		}
	}
	return reconcile.Done()
}
