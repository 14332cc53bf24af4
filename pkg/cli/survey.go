package cli

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/instanceha"
	"github.com/ironstack/ironstack/pkg/kinds"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// survey is all that a tree is made from.
type survey struct {
	Scope
	objects []reconcile.Object
	named   map[Reference]reconcile.Object
	// listings are where a watch goes on from.
	listings []listing
	// hidden are the kinds that the user may not list.
	hidden []string
}

func (s Scope) survey(ctx context.Context) (*survey, error) {
	v := &survey{Scope: s, named: map[Reference]reconcile.Object{}}
	shown := append([]client.ObjectList{&clusterv1.ClusterList{}, &clusterv1.MachineList{}},
		kinds.Lists(func(kind kinds.Kind) bool { return !kind.Template && !kind.ClusterScoped })...)
	for _, kind := range shown {
		if err := v.add(ctx, listing{kind, s.Namespace}); apierrors.IsForbidden(err) {
			v.hidden = append(v.hidden, kinds.NameOf(kind))
			if len(v.hidden) == len(shown) {
				return nil, err
			}
		} else if err != nil {
			return nil, err
		}
	}
	for _, further := range v.elsewhere() {
		// A tenant seldom may look there.
		if err := v.add(ctx, further); err != nil && !apierrors.IsForbidden(err) {
			return nil, err
		}
	}
	return v, nil
}

// elsewhere lists what bears on a namespace from outside it.
func (v *survey) elsewhere() []listing {
	if v.Namespace == "" {
		return []listing{{list: &v1alpha1.KeepalivedGroupList{}}}
	}
	further, seen := []listing{{list: &v1alpha1.HostEvacuationList{}}}, []string{v.Namespace}
	for _, server := range ofKind[*v1alpha1.BareMetalServer](v) {
		if namespace := cmp.Or(string(server.Spec.HostNamespace), v.Namespace); !slices.Contains(seen, namespace) {
			further, seen = append(further, listing{&v1alpha1.BareMetalHostList{}, namespace}), append(seen, namespace)
		}
	}
	return further
}

func (v *survey) add(ctx context.Context, l listing) error {
	objects, isInstalled, err := v.fill(ctx, l)
	if isInstalled {
		v.listings = append(v.listings, l)
	}
	for _, object := range objects {
		if name := referenceTo(object); v.named[name] == nil {
			v.objects, v.named[name] = append(v.objects, object), object
		}
	}
	return err
}

func ofKind[T reconcile.Object](v *survey) (found []T) {
	for _, object := range v.objects {
		if typed, is := object.(T); is {
			found = append(found, typed)
		}
	}
	return found
}

// awaitChange returns when anything that was listed has changed, or a watch has ended. A heartbeat that stops changes nothing, so it also
// returns after a while.
func (v *survey) awaitChange(ctx context.Context) {
	ctx, changed := context.WithTimeout(ctx, 2*instanceha.HeartbeatPeriod)
	defer changed()
	for _, each := range v.listings {
		go func() {
			defer changed()
			from := &client.ListOptions{
				Namespace: each.namespace, Raw: &metav1.ListOptions{ResourceVersion: each.list.GetResourceVersion()},
			}
			if watcher, err := v.Client.Watch(ctx, each.list, from); err == nil {
				defer watcher.Stop()
				<-watcher.ResultChan()
			}
		}()
	}
	<-ctx.Done()
}

// Watch shows the tree of Status, and again at each change, until the context ends.
func (s Scope) Watch(ctx context.Context, cluster string, show func(Tree)) error {
	// This bounds the listings while much is changing.
	const minInterval = time.Second
	var shown *Tree
	for problem := ""; ctx.Err() == nil; {
		pause := time.After(minInterval)
		v, err := s.survey(ctx)
		switch {
		case ctx.Err() != nil:
		case err != nil && shown == nil:
			return err
		case err != nil && err.Error() != problem:
			problem = err.Error()
			s.note("Trying again: %v", err)
		case err == nil:
			tree, err := v.tree(cluster)
			if err != nil && shown == nil {
				return err
			}
			problem = ""
			if shown == nil || !reflect.DeepEqual(tree, *shown) {
				show(tree)
			}
			shown = &tree
			v.awaitChange(ctx)
		}
		select {
		case <-ctx.Done():
		case <-pause:
		}
	}
	return nil
}
