package deploy

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/workload"
)

// ComponentConfig labels the Secrets that hold the pods' files.
const ComponentConfig = "config"

// Workloads are an Ironic's pods. Each set mounts a Secret that is named after its content. So a change of content
// rolls the pods, nothing else in it does, and a pod that restarts during a rollout finds the files that it had.
type Workloads struct {
	API        *appsv1.Deployment
	Conductors []*appsv1.StatefulSet
	Configs    []*corev1.Secret

	// With a database, Schema runs before the rollout and Data after it. Both mount JobConfig.
	Schema, Data *batchv1.Job
	JobConfig    *corev1.Secret
}

// Render returns the workloads. The last release to upgrade the database, if known, keeps an older one from it.
func (i *Ironic) Render(schemaRelease string) (w Workloads, err error) {
	config, err := i.configSecret(ComponentAPI, "")
	if err != nil {
		return w, err
	}
	w.Configs = []*corev1.Secret{config}
	w.API, err = i.apiDeployment(config)
	if err != nil || i.Spec.Database == nil {
		return w, err
	}
	groups := i.Spec.Conductors
	if len(groups) == 0 {
		groups = []v1alpha1.IronicConductors{{}}
	}
	for _, group := range groups {
		config, err = i.configSecret(ComponentConductor, group.CustomServiceConfig)
		if err != nil {
			return w, err
		}
		conductors, err := i.conductorSet(group, config)
		if err != nil {
			return w, err
		}
		w.Conductors = append(w.Conductors, conductors)
		if !slices.ContainsFunc(w.Configs, func(other *corev1.Secret) bool { return other.Name == config.Name }) {
			w.Configs = append(w.Configs, config)
		}
	}
	return w, i.addJobs(&w, schemaRelease)
}

// digest names something after its content.
func (i *Ironic) digest(content []byte) string {
	sum := hmac.New(sha256.New, i.Keys[saltKey])
	sum.Write(content)
	return fmt.Sprintf("%.5x", sum.Sum(nil))
}

// ConfigPrefix starts the name of each Secret with the pods' files.
func (i *Ironic) ConfigPrefix() string { return i.partName(ComponentConfig) + "-" }

func (i *Ironic) secretOf(files map[string][]byte) (*corev1.Secret, error) {
	maps.DeleteFunc(files, func(_ string, content []byte) bool { return len(content) == 0 })
	content, err := json.Marshal(files)
	return &corev1.Secret{
		ObjectMeta: i.meta(i.ConfigPrefix()+i.digest(content), ComponentConfig), Type: corev1.SecretTypeOpaque, Data: files,
	}, err
}

func (i *Ironic) configSecret(component, groupConfig string) (*corev1.Secret, error) {
	certificate := i.certificate(component)
	files := map[string][]byte{certFile: certificate.Chain, keyFile: certificate.Key, databaseCAFile: i.databaseCA()}
	var failure error
	add := func(name string) func([]byte, error) {
		return func(content []byte, err error) { files[name], failure = content, errors.Join(failure, err) }
	}
	add(defaultsFile)(i.defaults(component).render())
	add(customFile)(i.customConfig(i.Spec.CustomServiceConfig))
	add(accessFile)(i.access(component).render())
	if i.Spec.Database != nil {
		files[rpcCAFile], files[imageTokenFile] = i.Keys[authority+".crt"], i.Keys[imageTokenFile]
	}
	switch {
	case component == ComponentConductor:
		add(groupFile)(i.customConfig(groupConfig))
		files[rpcHtpasswdFile] = i.Keys[rpcHtpasswdFile]
	case i.Spec.Keystone != nil:
		files[keystoneCAFile] = []byte(i.Keystone.CACert)
	default:
		files[htpasswdFile] = i.Keys[htpasswdFile]
	}
	if component == ComponentAPI && i.Spec.Networking.DHCP != nil {
		add(dnsmasqFile)(i.Dnsmasq())
	}
	if failure != nil {
		return nil, failure
	}
	return i.secretOf(files)
}

func secretVolume(name string, secret *corev1.Secret, only ...corev1.KeyToPath) corev1.Volume {
	const groupReadable = 0o440
	return corev1.Volume{Name: name, VolumeSource: corev1.VolumeSource{
		Secret: &corev1.SecretVolumeSource{SecretName: secret.Name, Items: only, DefaultMode: new(int32(groupReadable))},
	}}
}

// pod returns what the pods of all components have in common. The caller adds its containers, and calls finish.
func (i *Ironic) pod(labels map[string]string, config *corev1.Secret) corev1.PodTemplateSpec {
	return corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: maps.Clone(labels)}, Spec: corev1.PodSpec{
		NodeSelector: i.Spec.NodeSelector, Tolerations: i.Spec.Tolerations, AutomountServiceAccountToken: new(false),
		InitContainers: []corev1.Container{workload.InstallHelper(i.Images.Ironic)},
		Volumes:        []corev1.Volume{secretVolume(configVolume, config)},
	}}
}

// addConductorNeeds gives a pod with a conductor its folders, its ramdisk, and time to end what it is doing.
func (i *Ironic) addConductorNeeds(pod *corev1.PodSpec) {
	// A conductor waits up to 15 s for the API to forget it, and then up to 60 s for its hosts.
	pod.TerminationGracePeriodSeconds = new(int64(90))
	installer := &pod.InitContainers[0]
	installer.Command = append(installer.Command, "--mkdir="+httpRoot, "--mkdir="+loaderDir, "--copy="+bundledESP+"="+loaderDir)
	mount(installer, dataVolume, dataDir)
	pod.InitContainers = append(pod.InitContainers, i.ramdisk()...)
	if path := i.Spec.DeployRamdisk.CacheHostPath; path != "" && slices.Contains(workload.Mounted(pod), cacheVolume) {
		pod.Volumes = append(pod.Volumes, corev1.Volume{Name: cacheVolume, VolumeSource: corev1.VolumeSource{
			HostPath: &corev1.HostPathVolumeSource{Path: path, Type: new(corev1.HostPathDirectoryOrCreate)},
		}})
	}
}

func spreadApart(labels map[string]string) *corev1.Affinity {
	return &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{
		PreferredDuringSchedulingIgnoredDuringExecution: []corev1.WeightedPodAffinityTerm{{
			Weight: 100, PodAffinityTerm: corev1.PodAffinityTerm{
				TopologyKey: corev1.LabelHostname, LabelSelector: &metav1.LabelSelector{MatchLabels: labels},
			},
		}},
	}}
}

func (i *Ironic) apiReplicas() int32 { return cmp.Or(i.Spec.APIReplicas, 1) }

// apiDeployment returns the pods that are on the provisioning network. Without a database, the one pod has the conductor too.
func (i *Ironic) apiDeployment(config *corev1.Secret) (*appsv1.Deployment, error) {
	labels, network := i.labels(ComponentAPI), i.Spec.Networking
	template := i.pod(labels, config)
	pod := &template.Spec
	pod.Containers = []corev1.Container{i.api()}
	i.addProxy(pod, config)
	i.addHostsImages(pod, config)
	if network.Keepalived != nil {
		pod.Containers = append(pod.Containers, i.keepalived())
	}
	if network.DHCP != nil {
		dnsmasq := i.dnsmasq()
		mountFiles(pod, &dnsmasq, dnsmasqConfigVolume, config, dnsmasqFile)
		pod.Containers = append(pod.Containers, dnsmasq)
	}
	if network.Interface != "" {
		pod.HostNetwork, pod.DNSPolicy = true, corev1.DNSClusterFirstWithHostNet
	}
	strategy := appsv1.DeploymentStrategy{Type: appsv1.RecreateDeploymentStrategyType}
	if i.Spec.Database == nil {
		i.addConductorNeeds(pod)
		pod.InitContainers = append(pod.InitContainers, i.schema("--sqlite"))
	} else {
		pod.Affinity, strategy = spreadApart(labels), i.rollingUpdate()
	}
	err := errors.Join(i.attachNetworks(&template, ComponentAPI), i.finish(&template, ComponentAPI))
	return &appsv1.Deployment{ObjectMeta: i.meta(i.partName(ComponentAPI), ComponentAPI), Spec: appsv1.DeploymentSpec{
		Replicas: new(i.apiReplicas()), Selector: &metav1.LabelSelector{MatchLabels: labels}, Template: template, Strategy: strategy,
		// The Secrets of earlier revisions are deleted, so those could not run.
		RevisionHistoryLimit: new(int32(0)),
	}}, err
}

func (i *Ironic) rollingUpdate() appsv1.DeploymentStrategy {
	none, one := intstr.FromInt32(0), intstr.FromInt32(1)
	steps := appsv1.RollingUpdateDeployment{MaxSurge: &one, MaxUnavailable: &none}
	if i.Address().IsValid() {
		if i.apiReplicas() == 1 {
			return appsv1.DeploymentStrategy{Type: appsv1.RecreateDeploymentStrategyType}
		}
		// A further pod would need a further node.
		steps = appsv1.RollingUpdateDeployment{MaxSurge: &none, MaxUnavailable: &one}
	}
	return appsv1.DeploymentStrategy{Type: appsv1.RollingUpdateDeploymentStrategyType, RollingUpdate: &steps}
}

func (i *Ironic) conductorSet(group v1alpha1.IronicConductors, config *corev1.Secret) (*appsv1.StatefulSet, error) {
	labels := i.labels(ComponentConductor)
	labels[v1alpha1.ConductorGroupLabel] = group.ConductorGroup
	template := i.pod(labels, config)
	pod := &template.Spec
	pod.Containers, pod.Affinity = []corev1.Container{i.conductor(group.ConductorGroup)}, spreadApart(labels)
	i.addConductorImages(pod, config)
	i.addConductorNeeds(pod)
	if group.NodeSelector != nil {
		pod.NodeSelector = group.NodeSelector
	}
	name := strings.TrimSuffix(i.partName(ComponentConductor)+"-"+group.ConductorGroup, "-")
	err := errors.Join(i.attachNetworks(&template, ComponentConductor), i.finish(&template, ComponentConductor))
	return &appsv1.StatefulSet{ObjectMeta: i.meta(name, ComponentConductor), Spec: appsv1.StatefulSetSpec{
		Replicas: new(cmp.Or(group.Replicas, 1)), Selector: &metav1.LabelSelector{MatchLabels: labels}, Template: template,
		ServiceName: i.partName(ComponentConductor), RevisionHistoryLimit: new(int32(0)),
		// In order, a pod that cannot start would also bar the update that fixes it.
		PodManagementPolicy: appsv1.ParallelPodManagement,
	}}, err
}

// attachNetworks asks Multus for a component's networks.
func (i *Ironic) attachNetworks(template *corev1.PodTemplateSpec, component string) error {
	type attachment struct {
		Name      v1alpha1.NetworkAttachment `json:"name"`
		Interface string                     `json:"interface,omitempty"`
		IPs       []v1alpha1.CIDR            `json:"ips,omitempty"`
	}
	var attachments []attachment
	network := i.Spec.Networking
	// The conductors are on it too, because they call the agents.
	if network.ProvisionNetwork != "" {
		attachments = []attachment{{Name: network.ProvisionNetwork, Interface: multusInterface}}
		if component == ComponentAPI && network.Keepalived == nil {
			attachments[0].IPs = []v1alpha1.CIDR{network.IPAddress}
		}
	}
	if component == ComponentConductor || i.Spec.Database == nil {
		for _, name := range network.NetworkAttachments {
			attachments = append(attachments, attachment{Name: name})
		}
	}
	if attachments == nil {
		return nil
	}
	text, err := json.Marshal(attachments)
	metav1.SetMetaDataAnnotation(&template.ObjectMeta, workload.NetworksAnnotation, string(text))
	return err
}
