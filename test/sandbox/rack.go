package sandbox

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/test/sim"
	"github.com/ironstack/ironstack/test/sim/metal"
)

// The names of the Ironic and of the Secrets that lead to it and to the BMCs.
const ironicName, ironicSecret, bmcSecret = "sim", "sim-ironic", "sim-bmc"

var bmcLogin = metal.Login{Username: "admin", Password: "password"}

// fittings are the machines of the rack. Their memory is 4 GiB a CPU.
var fittings = []struct {
	bmc, rack string
	cpus      int
}{
	{"redfish://%s/redfish/v1/Systems/1", "r1", 16},
	{"redfish-virtualmedia://%s/redfish/v1/Systems/1", "r1", 32},
	{"ipmi://%s", "r1", 64},
	{"redfish://%s/redfish/v1/Systems/1", "r2", 16},
	{"idrac-virtualmedia://%s/redfish/v1/Systems/System.Embedded.1", "r2", 32},
	{"ipmi://%s", "r2", 64},
}

func inDefault(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: name}
}

// addRack starts a simulated Ironic, and registers it and its machines.
func (w *world) addRack(ctx context.Context) (err error) {
	w.ironic, err = sim.StartIronic(sim.IronicOptions{
		Rack: &w.rack, Password: sim.IronicUser, Step: 500 * time.Millisecond, PowerSync: 2 * time.Second,
	})
	if err != nil {
		return err
	}
	w.stops = append(w.stops, w.ironic.Close)
	objects := []client.Object{
		&corev1.Secret{ObjectMeta: inDefault(ironicSecret), StringData: map[string]string{"clouds.yaml": w.ironic.CloudsYAML(ironicName)}},
		&corev1.Secret{
			ObjectMeta: inDefault(bmcSecret), StringData: map[string]string{"username": bmcLogin.Username, "password": bmcLogin.Password},
		},
		&v1alpha1.Ironic{ObjectMeta: inDefault(ironicName), Spec: v1alpha1.IronicSpec{
			External: &v1alpha1.ExternalIronic{IdentityRef: v1alpha1.OpenStackIdentityReference{Name: ironicSecret, CloudName: ironicName}},
		}},
	}
	for i, fitting := range fittings {
		name, address := fmt.Sprint("host-", i+1), fmt.Sprint("192.0.2.", 101+i)
		hardware := metal.Typical(name)
		hardware.CPUs, hardware.MemoryMiB = fitting.cpus, fitting.cpus*4<<10
		w.rack.Plug(address, metal.New(metal.Spec{Name: name, Hardware: hardware, Login: bmcLogin}))
		host := &v1alpha1.BareMetalHost{ObjectMeta: inDefault(name), Spec: v1alpha1.BareMetalHostSpec{
			IronicRef:      v1alpha1.IronicReference{Name: ironicName},
			BMC:            v1alpha1.BMC{Address: fmt.Sprintf(fitting.bmc, address), CredentialsName: bmcSecret},
			BootMACAddress: v1alpha1.MACAddress(hardware.NICs[0].MAC),
			RootDeviceHints: &v1alpha1.RootDeviceHints{
				DiskIdentity: v1alpha1.DiskIdentity{SerialNumber: v1alpha1.HardwareText(hardware.Disks[0].Serial)},
			},
		}}
		host.Labels = map[string]string{"rack": fitting.rack, v1alpha1.FailureDomainLabel: fitting.rack}
		objects = append(objects, host)
	}
	return w.create(ctx, objects...)
}

// awaitRack waits until every host can be claimed. A server that came sooner would take the first, and not the best.
func (w *world) awaitRack(ctx context.Context) error {
	err := wait.PollUntilContextTimeout(ctx, 200*time.Millisecond, 3*time.Minute, true, func(ctx context.Context) (bool, error) {
		var hosts v1alpha1.BareMetalHostList
		if err := w.management.Client.List(ctx, &hosts); err != nil {
			return false, err
		}
		return !slices.ContainsFunc(hosts.Items, func(host v1alpha1.BareMetalHost) bool {
			return host.Status.State != v1alpha1.HostFree || !meta.IsStatusConditionTrue(host.Status.Conditions, v1alpha1.ReadyCondition)
		}), nil
	})
	if err != nil {
		return fmt.Errorf("waiting for the rack's hosts (see %s): %w", w.path("manager.log"), err)
	}
	return nil
}
