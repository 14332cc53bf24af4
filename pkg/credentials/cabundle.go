package credentials

import (
	"context"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ironstack/ironstack/api/v1alpha1"
	"github.com/ironstack/ironstack/pkg/openstack/config"
	"github.com/ironstack/ironstack/pkg/reconcile"
)

// ReadCABundle returns the certificates in a Secret, and none if the name is empty.
func ReadCABundle(ctx context.Context, live client.Reader, namespace string, name v1alpha1.ObjectName) (string, reconcile.Outcome) {
	if name == "" {
		return "", reconcile.Done()
	}
	var secret corev1.Secret
	err := live.Get(ctx, secretKey(namespace, name), &secret)
	if apierrors.IsNotFound(err) {
		return "", reconcile.Blocked(v1alpha1.ReasonCredentialsNotFound, "Secret %s does not exist", name)
	} else if err != nil {
		return "", reconcile.Failedf("reading Secret %s: %w", name, err)
	}
	return CABundle(name, secret.Data)
}

// CABundle joins the certificates under all keys of the named Secret.
func CABundle(name v1alpha1.ObjectName, data map[string][]byte) (string, reconcile.Outcome) {
	var bundle []string
	for _, key := range slices.Sorted(maps.Keys(data)) {
		if certificates := config.ReadCertificates(data[key]); certificates != "" {
			bundle = append(bundle, certificates)
		}
	}
	if bundle == nil {
		return "", reconcile.Blocked(v1alpha1.ReasonInvalidSecret, "Secret %s holds no PEM certificate", name)
	}
	return strings.Join(bundle, "\n"), reconcile.Done()
}
