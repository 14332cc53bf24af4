package clusters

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
	"github.com/ironstack/ironstack/test/framework/suite"
)

// providerName is the --cluster-name of a cluster's cloud provider.
func providerName(c suite.WholeCluster) string {
	return string(cloudprovider.NameFor(c.Name, c.Annotations[v1alpha1.MarkAnnotation]))
}

// awaitCloudConf waits until the cloud.conf that Cluster API is to deliver has some lines, and returns it.
func awaitCloudConf(s *suite.Scenario, lines ...string) (conf string) {
	s.T.Helper()
	secret := s.ResourceSetSecret()
	s.Await(secret, func(g Gomega) {
		objects, err := env.Decode(secret.Data["cloud-config.yaml"])
		g.Expect(objects, err).To(HaveLen(1))
		encoded, _, _ := unstructured.NestedString(objects[0].Object, "data", "cloud.conf")
		decoded, err := base64.StdEncoding.DecodeString(encoded)
		conf = string(decoded)
		g.Expect(strings.Split(conf, "\n"), err).To(ContainElements(lines))
	})
	return conf
}

func awaitApplied(s *suite.Scenario, c suite.WholeCluster, reason string) {
	s.T.Helper()
	s.AwaitClusterCondition(c, v1alpha1.CloudProviderAppliedCondition, reason)
}

func TestCloudProviderReachesTheWorkloadClusterAndFollowsItsCredentials(t *testing.T) {
	s := suite.Start(t)
	// The other scenarios' workload cluster has one kube-system for all.
	workload, err := env.StartAPIServer(s.Ctx, suite.Assets, filepath.Join(suite.LogDir(s, "workload"), "apiserver.log"), "")
	s.Expect(err).NotTo(HaveOccurred())
	kubeconfig := workload.KubeconfigSecret(s.Namespace, s.Name)
	t.Cleanup(func() { s.Expect(workload.Stop()).To(Succeed()) })
	s.SetCredentials(s.Cloud.CloudsYAML(s.Proxy.AuthURL()) + "  production: {auth: {password: not-for-this-cluster}}\n")
	c := s.ApplyCluster("managedLoadBalancer: {}", suite.OwnNetwork, suite.OwnGroups, "cloudProvider: {registry: mirror.example}")
	s.Expect(s.AwaitReason(c.IronstackCluster, v1alpha1.ReasonClusterLabelMissing).Message).
		To(HaveSuffix("cluster.x-k8s.io/cluster-name=demo"))
	s.LabelCluster(c.Owner)
	s.AwaitProvisioned(c)
	awaitApplied(s, c, v1alpha1.ReasonWaitingForResourceSet)

	s.Create(kubeconfig)
	awaitApplied(s, c, v1alpha1.ReasonReady)
	config := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "kube-system", Name: "cloud-config"}}
	manager := &appsv1.DaemonSet{ObjectMeta: metav1.ObjectMeta{Namespace: "kube-system", Name: "openstack-cloud-controller-manager"}}
	delivered := func(g Gomega) []string {
		g.Expect(suite.Refresh(s.Ctx, workload.Client, config)).To(Succeed())
		g.Expect(suite.Refresh(s.Ctx, workload.Client, manager)).To(Succeed())
		return strings.Split(string(config.Data["cloud.conf"]), "\n")
	}
	s.Expect(delivered(s)).To(ContainElements(
		fmt.Sprintf("password = %q", s.Cloud.Password), fmt.Sprintf("tenant-id = %q", s.Cloud.ID), `region = "RegionOne"`,
		`lb-provider = "amphora"`,
		fmt.Sprintf("subnet-id = %q", c.Status.OpenStack.Subnets[0].ID), fmt.Sprintf("floating-network-id = %q", s.Cloud.PublicNetworkID()),
	))
	s.Expect(config.Data).To(HaveEach(Not(ContainSubstring("not-for-this-cluster"))))
	s.Expect(manager.Spec.Template.Spec.Containers).To(ConsistOf(And(
		HaveField("Image", "mirror.example/provider-os/openstack-cloud-controller-manager:v1.34.1"),
		HaveField("Args", ContainElement("--cluster-name="+providerName(c))),
		HaveField("Env", ContainElement(HaveField("Value", c.Spec.ControlPlaneEndpoint.Host))),
	)))
	s.Expect(workload.Client.Get(s.Ctx, client.ObjectKey{Name: "cinder.csi.openstack.org"}, &storagev1.CSIDriver{})).To(Succeed())

	// Neither a restart nor a lost status writes anything.
	source := s.ResourceSetSecret()
	s.Refresh(source)
	version := source.ResourceVersion
	s.KillManager()
	s.EraseStatus(c.IronstackCluster)
	s.StartManager(s.Args...)
	awaitApplied(s, c, v1alpha1.ReasonReady)
	s.Refresh(source)
	s.Expect(source.ResourceVersion).To(Equal(version))

	// A login that Keystone refuses is not passed on. One that it takes restarts the pods, though Octavia is down.
	s.SetCredentials(strings.Replace(s.Cloud.CloudsYAML(s.Proxy.AuthURL()), s.Cloud.Password, "wrong", 1))
	s.AwaitReason(c.IronstackCluster, v1alpha1.ReasonAuthenticationFailed)
	s.Refresh(source)
	s.Expect(source.ResourceVersion).To(Equal(version))
	mend := s.Proxy.Always(faultproxy.To("load-balancer"), faultproxy.Answer(503, ""))
	rotated, idLine := s.ApplicationCloudsYAML(s.Cloud, "rotated")
	podsBefore := manager.Spec.Template.Annotations
	s.SetCredentials(rotated)
	s.Eventually(func(g Gomega) {
		g.Expect(delivered(g)).To(And(ContainElement(idLine), Not(ContainElement(HavePrefix("password")))))
		g.Expect(manager.Spec.Template.Annotations).NotTo(Equal(podsBefore))
	}).Should(Succeed())
	mend()
	awaitApplied(s, c, v1alpha1.ReasonReady)

	s.EditCluster(c, func(spec *v1alpha1.IronstackClusterSpec) { spec.OpenStack.CloudProvider = nil })
	s.AwaitGone(source, &addonsv1.ClusterResourceSet{ObjectMeta: s.Meta(source.Name)})
	s.Await(c.IronstackCluster, func(g Gomega) {
		g.Expect(meta.FindStatusCondition(c.Status.Conditions, v1alpha1.CloudProviderAppliedCondition)).To(BeNil())
	})
	s.Expect(delivered(s)).To(ContainElement(idLine), "what runs is left as it is")
	s.RemoveAll(c.Owner)
}

func TestLentCredentialsNeverReachAWorkloadCluster(t *testing.T) {
	s, labels := suite.StartAcross(t)
	shared := &v1alpha1.OpenStackClusterIdentity{
		ObjectMeta: metav1.ObjectMeta{Name: s.Namespace, Labels: labels}, Spec: v1alpha1.OpenStackClusterIdentitySpec{
			SecretRef:         v1alpha1.SecretReference{Namespace: v1alpha1.NamespaceName(s.Namespace), Name: "cloud"},
			NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: s.Namespace}},
		},
	}
	b := s.Blueprint()
	c := suite.WholeCluster{IronstackCluster: b.Infrastructure(), Owner: b.Cluster()}
	c.Labels, c.Owner.Labels = labels, map[string]string{clusterv1.WatchLabel: s.Namespace, clusterv1.ClusterNameLabel: s.Name}
	c.Spec.OpenStack.IdentityRef = v1alpha1.OpenStackIdentityReference{
		Type: v1alpha1.IdentityCluster, Name: v1alpha1.ObjectName(shared.Name), CloudName: "test",
	}
	c.Spec.OpenStack.CloudProvider = &v1alpha1.CloudProvider{}
	s.Create(shared, c.IronstackCluster, c.Owner)
	refused := func(reason string) string {
		t.Helper()
		message := s.AwaitReason(c.IronstackCluster, reason).Message
		s.Expect(c.Status.Initialization.Provisioned).To(BeNil(), "its Nodes would stay tainted")
		s.AwaitGone(s.ResourceSetSecret())
		return message
	}
	use := func(secret v1alpha1.ObjectName) {
		s.EditCluster(c, func(spec *v1alpha1.IronstackClusterSpec) {
			spec.OpenStack.CloudProvider.IdentityRef = &v1alpha1.CloudProviderIdentityReference{Name: secret, CloudName: "test"}
		})
	}
	s.Expect(refused(v1alpha1.ReasonCredentialsLent)).To(ContainSubstring("set openStack.cloudProvider.identityRef to a Secret"))
	use("cloud")
	s.Expect(refused(v1alpha1.ReasonCredentialsLent)).To(ContainSubstring("lends Secret cloud"))
	use("workload")
	s.Expect(refused(v1alpha1.ReasonCredentialsNotFound)).To(Equal("Secret workload does not exist (openStack.cloudProvider.identityRef)"))
	s.SetSecret("workload", map[string]string{"clouds.yaml": project.New(t, suite.Cloud).CloudsYAML(s.Proxy.AuthURL())})
	refused(v1alpha1.ReasonWrongProject)

	var own *corev1.Secret
	for _, name := range []string{"first", "rotated"} {
		file, idLine := s.ApplicationCloudsYAML(s.Cloud, name)
		own = s.SetSecret("workload", map[string]string{"clouds.yaml": file})
		s.Expect(awaitCloudConf(s, idLine, `lb-provider = "amphora"`)).NotTo(ContainSubstring(s.Cloud.Password))
	}
	s.AwaitProvisioned(c)
	s.Await(own, func(g Gomega) { g.Expect(own.Labels).To(HaveKey(clusterctlv1.ClusterctlMoveLabel)) })
	set := &addonsv1.ClusterResourceSet{ObjectMeta: s.ResourceSetSecret().ObjectMeta}
	s.Refresh(set)
	s.Expect(set.Labels).To(HaveKeyWithValue(clusterv1.WatchLabel, s.Namespace), "a Cluster API with a watch filter would pass it over")
	s.RemoveAll(c.Owner, shared)
	s.Remove(own)
}

func TestCloudProviderGetsTheOctaviaProviderThatTheCloudHas(t *testing.T) {
	s := suite.Start(t)
	c := s.ApplyCluster("managedLoadBalancer: {provider: ovn}, enableFloatingIP: false", suite.OwnNetwork, suite.OwnGroups,
		"enableExternalNetwork: false", "cloudProvider: {}")
	s.LabelCluster(c.Owner)
	awaitCloudConf(s, `lb-provider = "ovn"`, `lb-method = "SOURCE_IP_PORT"`, "manage-security-groups = true", "internal-lb = true")
	onHost := &clusterv1.Machine{ObjectMeta: s.Meta("on-host"), Spec: clusterv1.MachineSpec{
		ClusterName: s.Name, ProviderID: "ironstack://racks/on-host", Bootstrap: clusterv1.Bootstrap{DataSecretName: new("none")},
		InfrastructureRef: clusterv1.ContractVersionedObjectReference{APIGroup: v1alpha1.Group, Kind: "IronstackMachine", Name: "on-host"},
	}}
	s.Create(onHost)
	awaitCloudConf(s, `node-selector = "node.kubernetes.io/instance-type"`)
	s.Remove(onHost)
	s.EditCluster(c, func(spec *v1alpha1.IronstackClusterSpec) {
		spec.OpenStack.CloudProvider.LoadBalancer.Provider = "amphora"
	})
	s.Expect(awaitCloudConf(s, `lb-provider = "amphora"`, "manage-security-groups = false")).NotTo(ContainSubstring("lb-method"))
	s.EditCluster(c, func(spec *v1alpha1.IronstackClusterSpec) {
		spec.OpenStack.CloudProvider.LoadBalancer.Enabled = new(false)
	})
	awaitCloudConf(s, "enabled = false")
	s.RemoveAll(c.Owner)

	// With no load balancer for the API, only Octavia's list tells.
	s.Name = "other"
	s.Proxy.Always(faultproxy.Calls("GET", "/providers"), faultproxy.Answer(200, `{"providers": [{"name": "ovn"}]}`))
	c = s.ApplyCluster("fixedIP: 10.1.0.9", suite.ExistingNetwork, "cloudProvider: {}")
	s.LabelCluster(c.Owner)
	awaitCloudConf(s, `lb-provider = "ovn"`, `address-sort-order = "10.1.0.0/16"`)
	s.RemoveAll(c.Owner)
}

func TestCinderCSIAsksOnlyForZonesThatCinderHas(t *testing.T) {
	s := suite.Start(t)
	cindersZones := func(r faultproxy.Request) bool {
		return r.Service != "compute" && strings.HasSuffix(r.Path, "/os-availability-zone")
	}
	hasOnly := func(zone string) (stop func()) {
		return s.Proxy.Always(cindersZones,
			faultproxy.Answer(200, fmt.Sprintf(`{"availabilityZoneInfo": [{"zoneName": %q, "zoneState": {"available": true}}]}`, zone)))
	}
	awaitDriver := func(matcher OmegaMatcher) {
		t.Helper()
		secret := s.ResourceSetSecret()
		s.Await(secret, func(g Gomega) { g.Expect(string(secret.Data["csi-cinder.yaml"])).To(matcher) })
	}
	stop := hasOnly("storage")
	c := s.ApplyCluster("fixedIP: 10.1.0.9", suite.ExistingNetwork, "cloudProvider: {}")
	set := func(csi v1alpha1.CinderCSI) {
		s.EditCluster(c, func(spec *v1alpha1.IronstackClusterSpec) { spec.OpenStack.CloudProvider.CinderCSI = csi })
	}
	s.LabelCluster(c.Owner)
	awaitDriver(ContainSubstring("--with-topology=false"))
	set(v1alpha1.CinderCSI{EnableTopology: new(true)})
	awaitDriver(ContainSubstring("--with-topology=true"))
	set(v1alpha1.CinderCSI{Enabled: new(false)})
	awaitDriver(BeEmpty())

	stop()
	hasOnly(c.Status.FailureDomains[0].Name)
	s.RestartManager()
	set(v1alpha1.CinderCSI{})
	awaitDriver(ContainSubstring("--with-topology=true"))
	s.RemoveAll(c.Owner)
}
