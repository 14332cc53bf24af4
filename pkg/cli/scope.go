// Package cli has the commands that work on a management cluster. They read, or write annotations and wait for the manager to answer.
package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
	"unicode"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	ipamv1 "sigs.k8s.io/cluster-api/api/ipam/v1beta2"
	clusterctlv1 "sigs.k8s.io/cluster-api/cmd/clusterctl/api/v1alpha3"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/kinds"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// Scope is the part of a management cluster that a command works on.
type Scope struct {
	Client client.WithWatch
	// Namespace is empty for all.
	Namespace string
	// Timeout bounds the wait for the manager. It starts once a user has confirmed.
	Timeout time.Duration
	// Report gets what was done, and Err the questions, the progress and the warnings.
	Report func(Change)
	Err    io.Writer
	// Answers has a line for each question. Without it, none is asked.
	Answers io.Reader
}

// Reference names an object.
type Reference struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

func (r Reference) String() string {
	return r.Kind + " " + strings.TrimPrefix(r.Namespace+"/"+r.Name, "/")
}

func referenceTo(object client.Object) Reference {
	return Reference{kinds.NameOf(object), object.GetNamespace(), object.GetName()}
}

// Change is what a command has done to an object.
type Change struct {
	Reference
	Result Result `json:"result"`
	// Message has the details, for people.
	Message string `json:"message,omitempty"`
}

func (c Change) String() string {
	return strings.TrimSuffix(fmt.Sprintf("%s %s: %s", c.Reference, c.Result, c.Message), ": ")
}

// Result is a word that programs can rely on.
type Result string

// The results.
const (
	Abandoned  Result = "abandoned"
	Confirmed  Result = "confirmed"
	GivenUp    Result = "given-up"
	Evacuated  Result = "evacuated"
	HandedOver Result = "handed-over"
	Paused     Result = "paused"
	Rebooted   Result = "rebooted"
	Resumed    Result = "resumed"
	Returned   Result = "returned"
)

func (s Scope) String() string {
	if s.Namespace == "" {
		return "any namespace"
	}
	return "namespace " + s.Namespace
}

// Check keeps a misspelt namespace from passing for one with nothing to do.
func (s Scope) Check(ctx context.Context) error {
	if s.Namespace == "" {
		return nil
	}
	err := s.Client.Get(ctx, client.ObjectKey{Name: s.Namespace}, reconcile.NamespaceMetadata())
	if apierrors.IsForbidden(err) {
		return nil
	}
	return err
}

func (s Scope) done(object client.Object, result Result, details ...string) {
	s.Report(Change{referenceTo(object), result, strings.Join(details, " ")})
}

func (s Scope) note(format string, args ...any) { _, _ = fmt.Fprintf(s.Err, format+"\n", args...) }

func nameOf(object client.Object) string { return referenceTo(object).String() }

// list returns the objects of some kinds, and of the claims only Ironstack's.
func (s Scope) list(ctx context.Context, kinds ...client.ObjectList) (objects []reconcile.Object, err error) {
	for _, kind := range kinds {
		list, _ := kind.DeepCopyObject().(client.ObjectList)
		found, _, err := s.fill(ctx, listing{list, s.Namespace})
		if err != nil {
			return nil, err
		}
		objects = append(objects, slices.DeleteFunc(found, func(object reconcile.Object) bool {
			claim, isClaim := object.(*ipamv1.IPAddressClaim)
			return isClaim && !isOurs(claim)
		})...)
	}
	return objects, nil
}

type listing struct {
	list      client.ObjectList
	namespace string
}

// fill makes a listing. Cluster API's kinds need not be installed.
func (s Scope) fill(ctx context.Context, l listing) (objects []reconcile.Object, isInstalled bool, err error) {
	err = s.Client.List(ctx, l.list, client.InNamespace(l.namespace))
	switch l.list.(type) {
	case *clusterv1.ClusterList, *clusterv1.MachineList, *ipamv1.IPAddressClaimList:
		if meta.IsNoMatchError(err) {
			return nil, false, nil
		}
	}
	if err != nil {
		return nil, false, explain(err)
	}
	err = meta.EachListItem(l.list, func(item runtime.Object) error {
		object, _ := item.(reconcile.Object)
		objects = append(objects, object)
		return nil
	})
	return objects, true, err
}

func explain(err error) error {
	if meta.IsNoMatchError(err) {
		return fmt.Errorf("this cluster lacks Ironstack, or has another release of it: %w", err)
	}
	return err
}

// oneLine keeps what a cloud or a BMC has said from steering the terminal.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) }), " ")
}

func isOurs(claim *ipamv1.IPAddressClaim) bool {
	owner := metav1.GetControllerOf(claim)
	retained := claim.Labels[clusterctlv1.ClusterctlMoveHierarchyLabel] == v1alpha1.ManagedBy
	return retained || claim.Spec.PoolRef.APIGroup == v1alpha1.Group ||
		owner != nil && strings.HasPrefix(owner.APIVersion, v1alpha1.Group+"/")
}

// clusters finds the Cluster of an object.
type clusters map[client.ObjectKey]*clusterv1.Cluster

func (s Scope) listClusters(ctx context.Context) (clusters, error) {
	listed, err := s.list(ctx, &clusterv1.ClusterList{})
	found := clusters{}
	for _, each := range listed {
		found[client.ObjectKeyFromObject(each)], _ = each.(*clusterv1.Cluster)
	}
	return found, err
}

func (c clusters) of(object client.Object) *clusterv1.Cluster {
	return c[client.ObjectKey{Namespace: object.GetNamespace(), Name: reconcile.ClusterName(object)}]
}

// annotate fails with a conflict if the object has changed since it was judged.
func (s Scope) annotate(ctx context.Context, object client.Object, values map[string]string) error {
	return reconcile.Edit(ctx, s.Client, object, func() { reconcile.Annotate(object, values) })
}

// answerOf returns the Paused condition, which is zero before the manager's first pass.
func answerOf(object reconcile.Object) metav1.Condition {
	if paused := meta.FindStatusCondition(object.GetConditions(), clusterv1.PausedCondition); paused != nil {
		return *paused
	}
	return metav1.Condition{}
}

const unanswered = "the manager has not answered (does it run, and do its --namespace and --watch-filter cover this?)"

// settle calls look with each object of some kinds, again and again, until it has nothing more to wait for.
func (s Scope) settle(
	ctx context.Context, kinds []client.ObjectList, look func(context.Context, reconcile.Object) (awaited string, err error),
) error {
	const period, mostShown = 500 * time.Millisecond, 10
	var pending []string
	var told time.Time
	summary := func() string {
		if len(pending) > mostShown {
			return fmt.Sprintf("%s\n  and %d more", strings.Join(pending[:mostShown], "\n  "), len(pending)-mostShown)
		}
		return strings.Join(pending, "\n  ")
	}
	err := wait.PollUntilContextCancel(ctx, period, true, func(ctx context.Context) (bool, error) {
		objects, err := s.list(ctx, kinds...)
		if err != nil {
			return false, err
		}
		var now []string
		for _, object := range objects {
			awaited, err := look(ctx, object)
			switch {
			case apierrors.IsConflict(err) || apierrors.IsNotFound(err):
				awaited = "it has just changed"
			case err != nil:
				return false, fmt.Errorf("%s: %w", nameOf(object), err)
			}
			if awaited != "" {
				now = append(now, nameOf(object)+": "+awaited)
			}
		}
		// What ends by the next look is not worth a line.
		lasts := slices.Equal(now, pending)
		pending = now
		if lasts && len(now) > 0 && time.Since(told) > 15*time.Second {
			s.note("Waiting for\n  %s", summary())
			told = time.Now()
		}
		return len(now) == 0, nil
	})
	if err != nil && ctx.Err() != nil && len(pending) > 0 {
		return fmt.Errorf("gave up waiting for\n  %s", summary())
	}
	return err
}
