package credentials

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// ReadUserData returns what a server's userDataRef, which may be nil, leads to. Such a Secret gets no finalizer: deletion does not need it.
func ReadUserData(ctx context.Context, live client.Reader, namespace string, ref *v1alpha1.LocalReference) ([]byte, reconcile.Outcome) {
	if ref == nil {
		return nil, reconcile.Done()
	}
	var secret corev1.Secret
	err := live.Get(ctx, client.ObjectKey{Namespace: namespace, Name: string(ref.Name)}, &secret)
	data, found := secret.Data["value"]
	switch {
	case apierrors.IsNotFound(err):
		return nil, reconcile.Waiting(v1alpha1.ReasonUserDataNotFound, "userDataRef: Secret %s does not exist", ref.Name)
	case err != nil:
		return nil, reconcile.Failedf("reading Secret %s: %w", ref.Name, err)
	case isKubeconfig(&secret):
		return nil, reconcile.Blocked(v1alpha1.ReasonInvalidUserData,
			"userDataRef: Secret %s is a cluster's kubeconfig, and not user data", ref.Name)
	case !found:
		return nil, reconcile.Blocked(v1alpha1.ReasonUserDataNotFound, `userDataRef: Secret %s has no key "value"`, ref.Name)
	}
	return data, reconcile.Done()
}

// isKubeconfig knows the Secrets in which Cluster API keeps an admin's way into a cluster, under the same key as bootstrap data.
// Whoever may create a server, and not read Secrets, could read them on that server.
func isKubeconfig(secret *corev1.Secret) bool {
	cluster := secret.Labels[clusterv1.ClusterNameLabel]
	return secret.Name == cluster+"-kubeconfig" || secret.Name == cluster+"-user-kubeconfig"
}
