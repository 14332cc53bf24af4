package deploy

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/workload"
)

// ownContainers are the names that Ironstack uses. An override of one that a pod lacks is not for that pod, unless it has an image.
var ownContainers = []string{
	ironicContainer, proxyContainer, imagesContainer, dnsmasqContainer, "keepalived", "helper", ramdiskContainer, SchemaContainer,
}

func (i *Ironic) checkOverrides() (err error) {
	overrides := i.Spec.Overrides
	for _, key := range []string{
		v1alpha1.ManagedByLabel, v1alpha1.IronicLabel, v1alpha1.ComponentLabel, v1alpha1.ConductorGroupLabel, v1alpha1.KeepalivedGroupLabel,
	} {
		if _, found := overrides.Labels[key]; found {
			err = errors.Join(err, fmt.Errorf("overrides.labels: %s is Ironstack's own", key))
		}
	}
	network := i.Spec.Networking
	if overrides.Annotations[workload.NetworksAnnotation] != "" && (network.ProvisionNetwork != "" || len(network.NetworkAttachments) > 0) {
		err = errors.Join(err, fmt.Errorf("overrides.annotations: %s would replace the networks that the spec names",
			workload.NetworksAnnotation))
	}
	all := slices.Concat(overrides.Containers, overrides.InitContainers)
	for _, container := range all {
		switch {
		case container.Image != "" && (container.Name == ironicContainer || container.Name == SchemaContainer):
			err = errors.Join(err,
				fmt.Errorf("overrides: the image of %s is spec.image, so that the servers and the migrations agree", container.Name))
		case container.Image == "" && !slices.Contains(ownContainers, container.Name):
			err = errors.Join(err, fmt.Errorf("overrides: %s has no image, and is none of Ironstack's containers %v",
				container.Name, ownContainers))
		}
	}
	for _, name := range overrides.AddToConductors {
		if !slices.ContainsFunc(all, func(container corev1.Container) bool { return container.Name == string(name) }) {
			err = errors.Join(err, fmt.Errorf("overrides.addToConductors: there is no container %s in overrides", name))
		}
	}
	return err
}

// finish lays the overrides over a pod.
func (i *Ironic) finish(template *corev1.PodTemplateSpec, component string) error {
	overrides, pod := i.Spec.Overrides, &template.Spec
	// A name is looked for in both lists, because the schema is an init container in one pod and the main one in another.
	for at, override := range slices.Concat(overrides.InitContainers, overrides.Containers) {
		switch own := findContainer(pod, override.Name); {
		case own != nil:
			if err := mergeContainer(own, override); err != nil {
				return fmt.Errorf("overrides: merging container %s: %w", override.Name, err)
			}
		case override.Image == "" || !i.adds(override.Name, component):
		case at < len(overrides.InitContainers):
			pod.InitContainers = append(pod.InitContainers, *override.DeepCopy())
		default:
			pod.Containers = append(pod.Containers, *override.DeepCopy())
		}
	}
	for _, volume := range overrides.Volumes {
		pod.Volumes = slices.DeleteFunc(pod.Volumes, func(own corev1.Volume) bool { return own.Name == volume.Name })
		if slices.Contains(workload.Mounted(pod), volume.Name) {
			pod.Volumes = append(pod.Volumes, *volume.DeepCopy())
		}
	}
	workload.Finish(pod)
	maps.Copy(template.Labels, overrides.Labels)
	for key, value := range overrides.Annotations {
		metav1.SetMetaDataAnnotation(&template.ObjectMeta, key, value)
	}
	return nil
}

// adds reports whether a new container belongs in a component's pods.
func (i *Ironic) adds(name, component string) bool {
	toConductors := slices.Contains(i.Spec.Overrides.AddToConductors, v1alpha1.ObjectName(name)) || name == ramdiskContainer
	if toConductors && i.Spec.Database != nil {
		return component == ComponentConductor
	}
	return component == ComponentAPI
}

func findContainer(pod *corev1.PodSpec, name string) *corev1.Container {
	for _, containers := range [][]corev1.Container{pod.InitContainers, pod.Containers} {
		if at := slices.IndexFunc(containers, func(container corev1.Container) bool { return container.Name == name }); at >= 0 {
			return &containers[at]
		}
	}
	return nil
}

func mergeContainer(own *corev1.Container, override corev1.Container) error {
	// A probe has one handler, so a merge of two would be refused.
	for probe, replacement := range map[**corev1.Probe]*corev1.Probe{
		&own.StartupProbe: override.StartupProbe, &own.ReadinessProbe: override.ReadinessProbe, &own.LivenessProbe: override.LivenessProbe,
	} {
		if replacement != nil && replacement.ProbeHandler != (corev1.ProbeHandler{}) {
			*probe = nil
		}
	}
	base, err := json.Marshal(own)
	if err != nil {
		return err
	}
	patch, err := json.Marshal(override)
	if err != nil {
		return err
	}
	merged, err := strategicpatch.StrategicMergePatch(base, patch, corev1.Container{})
	if err != nil {
		return err
	}
	*own = corev1.Container{}
	return json.Unmarshal(merged, own)
}
