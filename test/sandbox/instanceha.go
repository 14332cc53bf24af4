package sandbox

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/rack"
	"github.com/ironstack/ironstack/test/region"
	"github.com/ironstack/ironstack/test/sim"
)

// The names of the InstanceHA and of its Secrets.
const instanceHAName, adminSecret, fencingSecret, bmcCASecret = "sim", "sim-instanceha", "sim-fencing", "sim-bmc-ca"

// cloudOptions give each zone two hosts, so that an instance that is bound to a zone has somewhere to go.
var cloudOptions = sim.Options{Step: time.Second, ReportInterval: 500 * time.Millisecond, Hosts: []sim.HostSpec{
	{Name: "compute1", Zone: "az1"}, {Name: "compute2", Zone: "az1"}, {Name: "compute3", Zone: "az2"}, {Name: "compute4", Zone: "az2"},
}}

// addInstanceHA protects the simulated cloud: the hosts of az1 by Redfish, and those of az2 by IPMI.
func (w *world) addInstanceHA(ctx context.Context) error {
	fencing := w.cloud.Fencing(region.Redfish)
	for host, entry := range w.cloud.Fencing(region.IPMI) {
		if w.cloud.Host(host).Zone == "az2" {
			fencing[host] = entry
		}
	}
	return w.create(ctx,
		&corev1.Secret{
			ObjectMeta: inDefault(adminSecret), StringData: map[string]string{"clouds.yaml": simulatedClouds(w.cloud.AuthURL())},
		},
		&corev1.Secret{ObjectMeta: inDefault(fencingSecret), StringData: fencing.SecretData()},
		&corev1.Secret{ObjectMeta: inDefault(bmcCASecret), StringData: map[string]string{"ca.crt": rack.CA()}},
		&v1alpha1.InstanceHA{ObjectMeta: inDefault(instanceHAName), Spec: v1alpha1.InstanceHASpec{
			IdentityRef:   v1alpha1.OpenStackIdentityReference{Name: adminSecret, CloudName: "sim-admin"},
			FencingSecret: fencingSecret, CABundleSecretName: bmcCASecret, StaleAfter: "6s", PollInterval: "2s",
			AllowedNamespaces: v1alpha1.AllowedNamespaces{Selector: &metav1.LabelSelector{}},
		}})
}

// awaitInstanceHA waits until it would act, and has heard from every BMC.
func (w *world) awaitInstanceHA(ctx context.Context) error {
	err := wait.PollUntilContextTimeout(ctx, 200*time.Millisecond, 3*time.Minute, true, func(ctx context.Context) (bool, error) {
		ha := &v1alpha1.InstanceHA{ObjectMeta: inDefault(instanceHAName)}
		err := w.management.Client.Get(ctx, client.ObjectKeyFromObject(ha), ha)
		return meta.IsStatusConditionTrue(ha.Status.Conditions, v1alpha1.ReadyCondition) && ha.Status.FenceableHosts == ha.Status.Hosts, err
	})
	if err != nil {
		return fmt.Errorf("waiting for the InstanceHA (see %s): %w", w.path("manager.log"), err)
	}
	return nil
}
