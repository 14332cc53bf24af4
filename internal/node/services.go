package node

import (
	"cmp"
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// servicesPerPage keeps a page well below largestReply.
const servicesPerPage = 250

// EachService calls visit for the Services of all namespaces. After an error, it may have missed some.
func (c *Cluster) EachService(ctx context.Context, visit func(*corev1.Service)) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for options := (metav1.ListOptions{Limit: servicesPerPage}); ; {
		page, err := c.services.List(ctx, options)
		if err != nil {
			// Unlike a Node, the list of Services cannot be absent.
			return cmp.Or(explain(err), errors.New("the API server answered 404"))
		}
		for i := range page.Items {
			visit(&page.Items[i])
		}
		if options.Continue = page.Continue; page.Continue == "" {
			return nil
		}
	}
}
