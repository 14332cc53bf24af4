package servers

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
)

// NameOf returns the name of a machine's server.
func NameOf(machine *v1alpha1.IronstackMachine) string {
	if ref := machine.Spec.ServerRef; ref != nil {
		return string(ref.Name)
	}
	return machine.Name
}

// IsOnBareMetal reports whether a machine's server is a BareMetalServer.
func IsOnBareMetal(machine *v1alpha1.IronstackMachine) bool {
	ref := machine.Spec.ServerRef
	return machine.Spec.BareMetal != nil || ref != nil && ref.Kind == v1alpha1.ServerKindBareMetal
}

// OfIronstackMachine returns nil if the machine's server does not exist.
func OfIronstackMachine(ctx context.Context, reader client.Reader, machine *v1alpha1.IronstackMachine) (v1alpha1.Server, error) {
	var server v1alpha1.Server = &v1alpha1.OpenStackServer{}
	if IsOnBareMetal(machine) {
		server = &v1alpha1.BareMetalServer{}
	}
	err := reader.Get(ctx, client.ObjectKey{Namespace: machine.Namespace, Name: NameOf(machine)}, server)
	if apierrors.IsNotFound(err) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("reading server %s: %w", NameOf(machine), err)
	}
	return server, nil
}

// OfMachine returns the server that a Machine's IronstackMachine holds, or nil.
func OfMachine(ctx context.Context, reader client.Reader, owner *clusterv1.Machine) (v1alpha1.Server, error) {
	ref, machine := owner.Spec.InfrastructureRef, &v1alpha1.IronstackMachine{}
	if ref.APIGroup != v1alpha1.Group || ref.Kind != "IronstackMachine" {
		return nil, nil
	}
	if err := reader.Get(ctx, client.ObjectKey{Namespace: owner.Namespace, Name: ref.Name}, machine); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	server, err := OfIronstackMachine(ctx, reader, machine)
	if server == nil || server.GetAnnotations()[v1alpha1.MachineAnnotation] != machine.Name {
		return nil, err
	}
	return server, nil
}
