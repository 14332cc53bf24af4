package suites

import (
	"encoding/base64"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	addonsv1 "sigs.k8s.io/cluster-api/api/addons/v1beta2"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	clusterctlv1 "sigs.k8s.io/cluster-api/cmd/clusterctl/api/v1alpha3"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/cloudprovider"
	"github.com/ironstack/ironstack/test/framework/env"
	"github.com/ironstack/ironstack/test/framework/faultproxy"
	"github.com/ironstack/ironstack/test/framework/project"
)

// labelCluster gives a Cluster the label by which its ClusterResourceSet selects it.
func (s *scenario) labelCluster(owner *clusterv1.Cluster) {
	s.t.Helper()
	s.edit(owner, func() { metav1.SetMetaDataLabel(&owner.ObjectMeta, clusterv1.ClusterNameLabel, owner.Name) })
}

// providerName is the --cluster-name of a cluster's cloud provider.
func (c wholeCluster) providerName() string {
	return string(cloudprovider.NameFor(c.Name, c.Annotations[v1alpha1.MarkAnnotation]))
}

func (s *scenario) resourceSetSecret() *corev1.Secret {
	return &corev1.Secret{ObjectMeta: s.meta(s.name + "-cloud-provider")}
}

// awaitCloudConf waits until the cloud.conf that Cluster API is to deliver has some lines, and returns it.
func (s *scenario) awaitCloudConf(lines ...string) (conf string) {
	s.t.Helper()
	secret := s.resourceSetSecret()
	s.await(secret, func(g Gomega) {
		objects, err := env.Decode(secret.Data["cloud-config.yaml"])
		g.Expect(objects, err).To(HaveLen(1))
		encoded, _, _ := unstructured.NestedString(objects[0].Object, "data", "cloud.conf")
		decoded, err := base64.StdEncoding.DecodeString(encoded)
		conf = string(decoded)
		g.Expect(strings.Split(conf, "\n"), err).To(ContainElements(lines))
	})
	return conf
}

func (s *scenario) awaitApplied(c wholeCluster, reason string) {
	s.t.Helper()
	s.awaitClusterCondition(c, v1alpha1.CloudProviderAppliedCondition, reason)
}

func (s *scenario) applicationCloudsYAML(in *project.Project, name string) (file, idLine string) {
	id, secret := in.AddApplicationCredential(name)
	return fmt.Sprintf("{clouds: {test: {region_name: RegionOne, auth: {auth_url: %q, application_credential_id: "+
			"%q, application_credential_secret: %q}}}}", s.proxy.AuthURL(), id, secret),
		fmt.Sprintf("application-credential-id = %q", id)
}

func TestCloudProviderReachesTheWorkloadClusterAndFollowsItsCredentials(t *testing.T) {
	s := start(t)
	// The other scenarios' workload cluster has one kube-system for all.
	workload, err := env.StartAPIServer(s.ctx, world.assets, filepath.Join(logDir(s, "workload"), "apiserver.log"), "")
	s.Expect(err).NotTo(HaveOccurred())
	kubeconfig := workload.KubeconfigSecret(s.namespace, s.name)
	t.Cleanup(func() { s.Expect(workload.Stop()).To(Succeed()) })
	s.setCredentials(s.cloud.CloudsYAML(s.proxy.AuthURL()) + "  production: {auth: {password: not-for-this-cluster}}\n")
	c := s.applyCluster("managedLoadBalancer: {}", ownNetwork, ownGroups, "cloudProvider: {registry: mirror.example}")
	s.Expect(s.awaitReason(c.IronstackCluster, v1alpha1.ReasonClusterLabelMissing).Message).
		To(HaveSuffix("cluster.x-k8s.io/cluster-name=demo"))
	s.labelCluster(c.owner)
	s.awaitProvisioned(c)
	s.awaitApplied(c, v1alpha1.ReasonWaitingForResourceSet)

	s.create(kubeconfig)
	s.awaitApplied(c, v1alpha1.ReasonReady)
	config := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "kube-system", Name: "cloud-config"}}
	manager := &appsv1.DaemonSet{ObjectMeta: metav1.ObjectMeta{Namespace: "kube-system", Name: "openstack-cloud-controller-manager"}}
	delivered := func(g Gomega) []string {
		g.Expect(refresh(s.ctx, workload.Client, config)).To(Succeed())
		g.Expect(refresh(s.ctx, workload.Client, manager)).To(Succeed())
		return strings.Split(string(config.Data["cloud.conf"]), "\n")
	}
	s.Expect(delivered(s)).To(ContainElements(
		fmt.Sprintf("password = %q", s.cloud.Password), fmt.Sprintf("tenant-id = %q", s.cloud.ID), `region = "RegionOne"`,
		`lb-provider = "amphora"`,
		fmt.Sprintf("subnet-id = %q", c.Status.OpenStack.Subnets[0].ID), fmt.Sprintf("floating-network-id = %q", s.cloud.PublicNetworkID()),
	))
	s.Expect(config.Data).To(HaveEach(Not(ContainSubstring("not-for-this-cluster"))))
	s.Expect(manager.Spec.Template.Spec.Containers).To(ConsistOf(And(
		HaveField("Image", "mirror.example/provider-os/openstack-cloud-controller-manager:v1.34.1"),
		HaveField("Args", ContainElement("--cluster-name="+c.providerName())),
		HaveField("Env", ContainElement(HaveField("Value", c.Spec.ControlPlaneEndpoint.Host))),
	)))
	s.Expect(workload.Client.Get(s.ctx, client.ObjectKey{Name: "cinder.csi.openstack.org"}, &storagev1.CSIDriver{})).To(Succeed())

	// Neither a restart nor a lost status writes anything.
	source := s.resourceSetSecret()
	s.refresh(source)
	version := source.ResourceVersion
	s.killManager()
	s.eraseStatus(c.IronstackCluster)
	s.startManager(s.args...)
	s.awaitApplied(c, v1alpha1.ReasonReady)
	s.refresh(source)
	s.Expect(source.ResourceVersion).To(Equal(version))

	// A login that Keystone refuses is not passed on. One that it takes restarts the pods, though Octavia is down.
	s.setCredentials(strings.Replace(s.cloud.CloudsYAML(s.proxy.AuthURL()), s.cloud.Password, "wrong", 1))
	s.awaitReason(c.IronstackCluster, v1alpha1.ReasonAuthenticationFailed)
	s.refresh(source)
	s.Expect(source.ResourceVersion).To(Equal(version))
	mend := s.proxy.Always(faultproxy.To("load-balancer"), faultproxy.Answer(503, ""))
	rotated, idLine := s.applicationCloudsYAML(s.cloud, "rotated")
	podsBefore := manager.Spec.Template.Annotations
	s.setCredentials(rotated)
	s.Eventually(func(g Gomega) {
		g.Expect(delivered(g)).To(And(ContainElement(idLine), Not(ContainElement(HavePrefix("password")))))
		g.Expect(manager.Spec.Template.Annotations).NotTo(Equal(podsBefore))
	}).Should(Succeed())
	mend()
	s.awaitApplied(c, v1alpha1.ReasonReady)

	s.editCluster(c, func(spec *v1alpha1.IronstackClusterSpec) { spec.OpenStack.CloudProvider = nil })
	s.awaitGone(source, &addonsv1.ClusterResourceSet{ObjectMeta: s.meta(source.Name)})
	s.await(c.IronstackCluster, func(g Gomega) {
		g.Expect(meta.FindStatusCondition(c.Status.Conditions, v1alpha1.CloudProviderAppliedCondition)).To(BeNil())
	})
	s.Expect(delivered(s)).To(ContainElement(idLine), "what runs is left as it is")
	s.removeAll(c.owner)
}

func TestLentCredentialsNeverReachAWorkloadCluster(t *testing.T) {
	s, labels := startAcross(t)
	shared := &v1alpha1.OpenStackClusterIdentity{
		ObjectMeta: metav1.ObjectMeta{Name: s.namespace, Labels: labels}, Spec: v1alpha1.OpenStackClusterIdentitySpec{
			SecretRef:         v1alpha1.SecretReference{Namespace: v1alpha1.NamespaceName(s.namespace), Name: "cloud"},
			NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: s.namespace}},
		},
	}
	b := s.blueprint()
	c := wholeCluster{b.Infrastructure(), b.Cluster()}
	c.Labels, c.owner.Labels = labels, map[string]string{clusterv1.WatchLabel: s.namespace, clusterv1.ClusterNameLabel: s.name}
	c.Spec.OpenStack.IdentityRef = v1alpha1.OpenStackIdentityReference{
		Type: v1alpha1.IdentityCluster, Name: v1alpha1.ObjectName(shared.Name), CloudName: "test",
	}
	c.Spec.OpenStack.CloudProvider = &v1alpha1.CloudProvider{}
	s.create(shared, c.IronstackCluster, c.owner)
	refused := func(reason string) string {
		t.Helper()
		message := s.awaitReason(c.IronstackCluster, reason).Message
		s.Expect(c.Status.Initialization.Provisioned).To(BeNil(), "its Nodes would stay tainted")
		s.awaitGone(s.resourceSetSecret())
		return message
	}
	use := func(secret v1alpha1.ObjectName) {
		s.editCluster(c, func(spec *v1alpha1.IronstackClusterSpec) {
			spec.OpenStack.CloudProvider.IdentityRef = &v1alpha1.CloudProviderIdentityReference{Name: secret, CloudName: "test"}
		})
	}
	s.Expect(refused(v1alpha1.ReasonCredentialsLent)).To(ContainSubstring("set openStack.cloudProvider.identityRef to a Secret"))
	use("cloud")
	s.Expect(refused(v1alpha1.ReasonCredentialsLent)).To(ContainSubstring("lends Secret cloud"))
	use("workload")
	s.Expect(refused(v1alpha1.ReasonCredentialsNotFound)).To(Equal("Secret workload does not exist (openStack.cloudProvider.identityRef)"))
	s.setSecret("workload", map[string]string{"clouds.yaml": project.New(t, world.cloud).CloudsYAML(s.proxy.AuthURL())})
	refused(v1alpha1.ReasonWrongProject)

	var own *corev1.Secret
	for _, name := range []string{"first", "rotated"} {
		file, idLine := s.applicationCloudsYAML(s.cloud, name)
		own = s.setSecret("workload", map[string]string{"clouds.yaml": file})
		s.Expect(s.awaitCloudConf(idLine, `lb-provider = "amphora"`)).NotTo(ContainSubstring(s.cloud.Password))
	}
	s.awaitProvisioned(c)
	s.await(own, func(g Gomega) { g.Expect(own.Labels).To(HaveKey(clusterctlv1.ClusterctlMoveLabel)) })
	set := &addonsv1.ClusterResourceSet{ObjectMeta: s.resourceSetSecret().ObjectMeta}
	s.refresh(set)
	s.Expect(set.Labels).To(HaveKeyWithValue(clusterv1.WatchLabel, s.namespace), "a Cluster API with a watch filter would pass it over")
	s.removeAll(c.owner, shared)
	s.remove(own)
}

func TestCloudProviderGetsTheOctaviaProviderThatTheCloudHas(t *testing.T) {
	s := start(t)
	c := s.applyCluster("managedLoadBalancer: {provider: ovn}, enableFloatingIP: false", ownNetwork, ownGroups,
		"enableExternalNetwork: false", "cloudProvider: {}")
	s.labelCluster(c.owner)
	s.awaitCloudConf(`lb-provider = "ovn"`, `lb-method = "SOURCE_IP_PORT"`, "manage-security-groups = true", "internal-lb = true")
	onHost := &clusterv1.Machine{ObjectMeta: s.meta("on-host"), Spec: clusterv1.MachineSpec{
		ClusterName: s.name, ProviderID: "ironstack://racks/on-host", Bootstrap: clusterv1.Bootstrap{DataSecretName: new("none")},
		InfrastructureRef: clusterv1.ContractVersionedObjectReference{APIGroup: v1alpha1.Group, Kind: "IronstackMachine", Name: "on-host"},
	}}
	s.create(onHost)
	s.awaitCloudConf(`node-selector = "node.kubernetes.io/instance-type"`)
	s.remove(onHost)
	s.editCluster(c, func(spec *v1alpha1.IronstackClusterSpec) {
		spec.OpenStack.CloudProvider.LoadBalancer.Provider = "amphora"
	})
	s.Expect(s.awaitCloudConf(`lb-provider = "amphora"`, "manage-security-groups = false")).NotTo(ContainSubstring("lb-method"))
	s.editCluster(c, func(spec *v1alpha1.IronstackClusterSpec) {
		spec.OpenStack.CloudProvider.LoadBalancer.Enabled = new(false)
	})
	s.awaitCloudConf("enabled = false")
	s.removeAll(c.owner)

	// With no load balancer for the API, only Octavia's list tells.
	s.name = "other"
	s.proxy.Always(faultproxy.Calls("GET", "/providers"), faultproxy.Answer(200, `{"providers": [{"name": "ovn"}]}`))
	c = s.applyCluster("fixedIP: 10.1.0.9", existingNetwork, "cloudProvider: {}")
	s.labelCluster(c.owner)
	s.awaitCloudConf(`lb-provider = "ovn"`, `address-sort-order = "10.1.0.0/16"`)
	s.removeAll(c.owner)
}

func TestCinderCSIAsksOnlyForZonesThatCinderHas(t *testing.T) {
	s := start(t)
	cindersZones := func(r faultproxy.Request) bool {
		return r.Service != "compute" && strings.HasSuffix(r.Path, "/os-availability-zone")
	}
	hasOnly := func(zone string) (stop func()) {
		return s.proxy.Always(cindersZones,
			faultproxy.Answer(200, fmt.Sprintf(`{"availabilityZoneInfo": [{"zoneName": %q, "zoneState": {"available": true}}]}`, zone)))
	}
	awaitDriver := func(matcher OmegaMatcher) {
		t.Helper()
		secret := s.resourceSetSecret()
		s.await(secret, func(g Gomega) { g.Expect(string(secret.Data["csi-cinder.yaml"])).To(matcher) })
	}
	stop := hasOnly("storage")
	c := s.applyCluster("fixedIP: 10.1.0.9", existingNetwork, "cloudProvider: {}")
	set := func(csi v1alpha1.CinderCSI) {
		s.editCluster(c, func(spec *v1alpha1.IronstackClusterSpec) { spec.OpenStack.CloudProvider.CinderCSI = csi })
	}
	s.labelCluster(c.owner)
	awaitDriver(ContainSubstring("--with-topology=false"))
	set(v1alpha1.CinderCSI{EnableTopology: new(true)})
	awaitDriver(ContainSubstring("--with-topology=true"))
	set(v1alpha1.CinderCSI{Enabled: new(false)})
	awaitDriver(BeEmpty())

	stop()
	hasOnly(c.Status.FailureDomains[0].Name)
	s.restartManager()
	set(v1alpha1.CinderCSI{})
	awaitDriver(ContainSubstring("--with-topology=true"))
	s.removeAll(c.owner)
}
