package v1alpha1

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// Ironic is a bare metal service: one that the provider deploys, or one that exists.
// Whoever may create one can run any pod in its namespace, on the host's network too.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=ironstack
// +kubebuilder:metadata:labels="clusterctl.cluster.x-k8s.io/move="
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Available",type=string,JSONPath=`.status.conditions[?(@.type=="Available")].status`
// +kubebuilder:printcolumn:name="API",type=string,JSONPath=`.status.apiVersion`
// +kubebuilder:printcolumn:name="URL",type=string,JSONPath=`.status.url`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:validation:XValidation:rule="self.metadata.name.matches('^[a-z][a-z0-9-]{0,23}$')",message="the name must start with a letter, and have at most 24 characters and no dot"
// +kubebuilder:validation:XValidation:rule="!oldSelf.?status.?record.?projectID.hasValue() || !has(oldSelf.spec.keystone) || has(self.spec.keystone) && self.spec.keystone.serviceUser == oldSelf.spec.keystone.serviceUser && self.spec.keystone.serviceProject == oldSelf.spec.keystone.serviceProject",message="only identityRef can change once Ironic is registered, because deletion needs the rest: create another Ironic",fieldPath=".spec.keystone"
type Ironic struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec is what is wanted. An empty one gives one pod with SQLite, a login and TLS.
	// +optional
	// +kubebuilder:default={}
	Spec IronicSpec `json:"spec"`

	// status is what was last seen.
	// +optional
	Status IronicStatus `json:"status,omitempty,omitzero"`
}

// GetConditions returns the conditions.
func (i *Ironic) GetConditions() []metav1.Condition { return i.Status.Conditions }

// SetConditions replaces the conditions.
func (i *Ironic) SetConditions(conditions []metav1.Condition) { i.Status.Conditions = conditions }

// Admits reports whether hosts of a namespace may use this Ironic.
func (i *Ironic) Admits(namespace metav1.Object) bool {
	return namespace.GetName() == i.Namespace || i.Spec.AllowedNamespaces.include(namespace)
}

// IronicList is a list of Ironics.
//
// +kubebuilder:object:root=true
type IronicList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Ironic `json:"items"`
}

// IronicSpec describes an Ironic. A change that reaches the pods rolls them.
//
// +kubebuilder:validation:XValidation:rule="has(self.external) == has(oldSelf.external)",message="cannot be added or removed: create another Ironic",fieldPath=".external"
// +kubebuilder:validation:XValidation:rule="!has(self.external) || !(has(self.image) || has(self.networking) || has(self.tls) || has(self.apiCredentialsName) || has(self.database) || has(self.deployRamdisk) || has(self.customServiceConfig) || has(self.overrides) || has(self.nodeSelector) || has(self.tolerations) || has(self.externalEndpoints) || has(self.keystone))",message="deploys nothing, so only allowedNamespaces and provisioningLimit can stand beside it",fieldPath=".external"
// +kubebuilder:validation:XValidation:rule="has(self.database) || !has(self.apiReplicas)",message="needs a database",fieldPath=".apiReplicas"
// +kubebuilder:validation:XValidation:rule="has(self.database) || !has(self.conductors)",message="need a database",fieldPath=".conductors"
// +kubebuilder:validation:XValidation:rule="!has(self.keystone) || !has(self.apiCredentialsName)",message="has no use with keystone, which checks all logins",fieldPath=".apiCredentialsName"
// +kubebuilder:validation:XValidation:rule="has(self.database) || !has(self.networking) || !has(self.networking.interface) || !has(self.networking.networkAttachments)",message="a pod on the host's network takes no attachments: use provisionNetwork in place of interface",fieldPath=".networking.networkAttachments"
// +kubebuilder:validation:XValidation:rule="!has(self.apiReplicas) || self.apiReplicas == 1 || !has(self.networking) || !has(self.networking.provisionNetwork) || !has(self.networking.ipAddress) || has(self.networking.keepalived)",message="is needed for several replicas to share ipAddress on provisionNetwork",fieldPath=".networking.keepalived"
type IronicSpec struct {
	// external uses an Ironic that exists, and deploys nothing.
	// +optional
	External *ExternalIronic `json:"external,omitempty"`

	// allowedNamespaces are those, beside its own, whose hosts may use this Ironic. The default is none.
	// +optional
	AllowedNamespaces AllowedNamespaces `json:"allowedNamespaces,omitempty,omitzero"`

	// provisioningLimit is how many hosts are inspected, deployed or cleaned at a time. The default is 20.
	// +optional
	// +kubebuilder:validation:Minimum=1
	ProvisioningLimit int32 `json:"provisioningLimit,omitempty"`

	// image is any image with ironic, ironic-api, ironic-conductor and ironic-dbsync on its PATH.
	// The default is the one of this release.
	// +optional
	Image ContainerImage `json:"image,omitempty"`

	// networking says how hosts reach Ironic. Without it the pods are on the cluster's network alone.
	// +optional
	Networking IronicNetworking `json:"networking,omitempty,omitzero"`

	// tls gives the API your own certificate. Without it one is made, and renewed.
	// +optional
	TLS *IronicTLS `json:"tls,omitempty"`

	// apiCredentialsName is a Secret with the keys username and password. Without it a login is made.
	// +optional
	APICredentialsName ObjectName `json:"apiCredentialsName,omitempty"`

	// database is a MariaDB database. With it, the API and the conductors run in pods of their own.
	// Without it, Ironic keeps its data in SQLite, which goes with the pod.
	// +optional
	Database *IronicDatabase `json:"database,omitempty"`

	// apiReplicas is the number of API pods. The default is 1. With networking.interface, each needs a node of its own.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=32
	APIReplicas int32 `json:"apiReplicas,omitempty"`

	// conductors are the groups of conductors. The default is one conductor in the default group.
	// +optional
	// +listType=map
	// +listMapKey=conductorGroup
	// +kubebuilder:validation:MaxItems=64
	Conductors []IronicConductors `json:"conductors,omitempty"`

	// deployRamdisk is the agent that hosts boot. The default is the one of this release.
	// +optional
	DeployRamdisk DeployRamdisk `json:"deployRamdisk,omitempty,omitzero"`

	// customServiceConfig is INI text that is read after Ironstack's settings. It cannot change logins, TLS or ports.
	// +optional
	// +kubebuilder:validation:MaxLength=65536
	CustomServiceConfig string `json:"customServiceConfig,omitempty"`

	// overrides change the pods.
	// +optional
	Overrides IronicOverrides `json:"overrides,omitempty,omitzero"`

	// nodeSelector picks the nodes for the pods.
	// +optional
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`

	// tolerations let the pods run on nodes with taints.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=64
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`

	// externalEndpoints put the API behind LoadBalancer Services.
	// +optional
	// +listType=map
	// +listMapKey=endpoint
	// +kubebuilder:validation:MaxItems=2
	ExternalEndpoints []ExternalEndpoint `json:"externalEndpoints,omitempty"`

	// keystone registers Ironic in a cloud, whose tokens then take the place of the login.
	// +optional
	Keystone *IronicKeystone `json:"keystone,omitempty"`
}

// ExternalIronic is the way to an Ironic that something else runs.
type ExternalIronic struct {
	// identityRef selects a clouds.yaml entry with a Keystone login of the system scope, or with the auth_type http_basic or
	// none and an endpoint.
	// +required
	// +kubebuilder:validation:XValidation:rule="self.type == 'Secret'",message="must be Secret: an admin's credentials are not lent to other namespaces",fieldPath=".type"
	IdentityRef OpenStackIdentityReference `json:"identityRef"`
}

// AllowedNamespaces picks namespaces, by name or by label.
type AllowedNamespaces struct {
	// names are allowed.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=256
	Names []NamespaceName `json:"names,omitempty"`

	// selector allows the namespaces that it matches. An empty one matches all.
	// +optional
	Selector *metav1.LabelSelector `json:"selector,omitempty"`
}

// include reports whether a namespace is allowed. A selector that is not valid matches none.
func (a AllowedNamespaces) include(namespace metav1.Object) bool {
	if slices.Contains(a.Names, NamespaceName(namespace.GetName())) {
		return true
	}
	selector, err := metav1.LabelSelectorAsSelector(a.Selector)
	return err == nil && selector.Matches(labels.Set(namespace.GetLabels()))
}

// IronicTLS names the API's certificate.
type IronicTLS struct {
	// certificateName is a Secret with the keys tls.crt, tls.key and, for a private CA, ca.crt.
	// +required
	CertificateName ObjectName `json:"certificateName"`
}

// IronicDatabase is the way to a MariaDB database that exists.
//
// +kubebuilder:validation:XValidation:rule="!has(self.tlsCertificateName) || !self.?disableTLS.orValue(false)",message="has no use with disableTLS",fieldPath=".tlsCertificateName"
type IronicDatabase struct {
	// host is the server's name or address.
	// +required
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="isIP(self) || self.matches('^[A-Za-z0-9][-A-Za-z0-9.]*$')",message="must be a host name or an IP address, with no port"
	Host string `json:"host"`

	// port is the server's port. The default is 3306.
	// +optional
	Port PortNumber `json:"port,omitempty"`

	// name is the database.
	// +required
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9_-]+$`
	Name string `json:"name"`

	// credentialsName is a Secret with the keys username and password.
	// +required
	CredentialsName ObjectName `json:"credentialsName"`

	// tlsCertificateName is a Secret with the CA of the server's certificate, in the key ca.crt or else tls.crt.
	// The default is the public CAs. The certificate must name host.
	// +optional
	TLSCertificateName ObjectName `json:"tlsCertificateName,omitempty"`

	// disableTLS is for a server without TLS. BMC passwords and config drives then cross the network in the clear.
	// +optional
	DisableTLS bool `json:"disableTLS,omitempty"`
}

// IronicConductors is one group of conductors.
type IronicConductors struct {
	// conductorGroup is the group's name in Ironic. The default group has none.
	// +optional
	// +kubebuilder:default=""
	// +kubebuilder:validation:MaxLength=16
	// +kubebuilder:validation:Pattern=`^([a-z]([-a-z0-9]*[a-z0-9])?)?$`
	ConductorGroup string `json:"conductorGroup"`

	// replicas is the number of conductors. The default is 1.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=100
	Replicas int32 `json:"replicas,omitempty"`

	// nodeSelector takes the place of the Ironic's own, for this group.
	// +optional
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`

	// customServiceConfig is INI text that is read after the Ironic's own, by this group.
	// +optional
	// +kubebuilder:validation:MaxLength=8192
	CustomServiceConfig string `json:"customServiceConfig,omitempty"`
}

// DeployRamdisk says where the agent's kernel and initramfs come from.
//
// +kubebuilder:validation:XValidation:rule="has(self.kernel) == has(self.initramfs)",message="set both kernel and initramfs, or neither"
// +kubebuilder:validation:XValidation:rule="!has(self.kernel) || !self.?disableDownloader.orValue(false)",message="nothing would download kernel and initramfs",fieldPath=".disableDownloader"
type DeployRamdisk struct {
	// kernel is downloaded as each pod starts.
	// +optional
	Kernel *Download `json:"kernel,omitempty"`

	// initramfs is downloaded as each pod starts.
	// +optional
	Initramfs *Download `json:"initramfs,omitempty"`

	// cacheHostPath is a folder on each node that keeps the downloads for later pods.
	// Without it they are kept for as long as the pod.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	// +kubebuilder:validation:Pattern=`^/.+`
	CacheHostPath string `json:"cacheHostPath,omitempty"`

	// disableDownloader leaves it to your overrides to put the files kernel and initramfs in the volume ramdisk.
	// +optional
	DisableDownloader bool `json:"disableDownloader,omitempty"`

	// extraKernelParams are added to the agent's kernel command line.
	// +optional
	// +kubebuilder:validation:MaxLength=1500
	// +kubebuilder:validation:Pattern=`^[ -~]*$`
	ExtraKernelParams string `json:"extraKernelParams,omitempty"`
}

// Download is a file on a web server.
type Download struct {
	// url is its address. It shows in the pod, so it cannot hold a login.
	// +required
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:XValidation:rule="self.matches('^https?://[^/@ ]+(/[!-~]*)?$') && isURL(self)",message="must be an http or https URL with no login and no spaces"
	URL string `json:"url"`

	// checksum is its SHA-256 or SHA-512, in hexadecimal.
	// +required
	// +kubebuilder:validation:Pattern=`^([0-9a-fA-F]{64}){1,2}$`
	Checksum string `json:"checksum"`
}

// IronicOverrides are laid over the pods that Ironstack renders.
type IronicOverrides struct {
	// containers are merged into those of the same name, as by a strategic merge patch. Others are added to the API's pods.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=16
	Containers []corev1.Container `json:"containers,omitempty"`

	// initContainers are merged in the same way. Added ones run after Ironstack's.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=16
	InitContainers []corev1.Container `json:"initContainers,omitempty"`

	// addToConductors names the added containers and init containers that belong in the conductors' pods instead.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=32
	AddToConductors []ObjectName `json:"addToConductors,omitempty"`

	// volumes take the place of those of the same name. Others are added to the pods that mount them.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=32
	Volumes []corev1.Volume `json:"volumes,omitempty"`

	// labels are added to the pods. Those by which Ironstack finds its pods cannot be changed.
	// +optional
	Labels map[string]string `json:"labels,omitempty"`

	// annotations are added to the pods.
	// +optional
	Annotations map[string]string `json:"annotations,omitempty"`
}

// IronicKeystone says in which cloud, and as whom, Ironic is registered.
type IronicKeystone struct {
	// identityRef selects an admin's credentials. The endpoints are registered in their region.
	// +required
	// +kubebuilder:validation:XValidation:rule="self.type == 'Secret'",message="must be Secret: an admin's credentials are not lent to other namespaces",fieldPath=".type"
	IdentityRef OpenStackIdentityReference `json:"identityRef"`

	// serviceUser is the user to make in the default domain. It gets the role admin on the system, which managing hosts takes.
	// +optional
	// +kubebuilder:default=ironic
	ServiceUser KeystoneName `json:"serviceUser,omitempty"`

	// serviceProject is a project of the default domain, where the user gets the role service.
	// +optional
	// +kubebuilder:default=service
	ServiceProject KeystoneName `json:"serviceProject,omitempty"`
}

// KeystoneName is the name of a user or a project.
//
// +kubebuilder:validation:MaxLength=64
// +kubebuilder:validation:Pattern=`^[A-Za-z0-9][A-Za-z0-9._-]*$`
type KeystoneName string

// IronicStatus is what was last seen of an Ironic.
type IronicStatus struct {
	// conditions are Ready, Available and Paused. Available says that the API lists a driver,
	// and Ready that, beyond this, all pods run the current spec.
	// +optional
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=32
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// url is the API's address: inside the cluster, for an Ironic that is deployed.
	// +optional
	URL string `json:"url,omitempty"`

	// cloudsSecretName is the Secret with a clouds.yaml and a cacert for an Ironic that is deployed.
	// +optional
	CloudsSecretName string `json:"cloudsSecretName,omitempty"`

	// apiVersion is the highest version of the API that Ironic speaks.
	// +optional
	APIVersion string `json:"apiVersion,omitempty"`

	// drivers are those that a conductor offers.
	// +optional
	// +listType=atomic
	Drivers []string `json:"drivers,omitempty"`

	// record repeats the annotations that Ironstack keeps. If an edit drops them, they are put back from here.
	// +optional
	Record IronicRecord `json:"record,omitempty,omitzero"`
}

// IronicRecord is who an Ironic is and what it has claimed.
type IronicRecord struct {
	// id is the Ironic's random identity.
	// +optional
	ID string `json:"id,omitempty"`

	// mark is on the user and the service that it registers in Keystone.
	// +optional
	Mark string `json:"mark,omitempty"`

	// projectID is the service project in that Keystone.
	// +optional
	ProjectID string `json:"projectID,omitempty"`

	// schemaRelease is the release of Ironic that last upgraded the database.
	// +optional
	SchemaRelease string `json:"schemaRelease,omitempty"`

	// vips holds the provisioning address and its router ID.
	// +optional
	// +listType=atomic
	VIPs []VIP `json:"vips,omitempty"`
}

// EjectLiveISOsAnnotation is "true" on an Ironic whose pods may be replaced although they serve a live ISO to a host's virtual CD.
const EjectLiveISOsAnnotation = Group + "/eject-live-isos"

// ReasonLiveISOInUse says that an Ironic's pods are not replaced, because they serve a live ISO.
const ReasonLiveISOInUse = "LiveISOInUse"
