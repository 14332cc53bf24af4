package node

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/ironstack/ironstack/pkg/budget"
)

// servicesPerPage keeps a page well below largestReply.
const servicesPerPage = 250

// EachService calls visit for the Services of all namespaces, until that fails. After an error, it may have missed some.
func (c *Cluster) EachService(ctx context.Context, visit func(*corev1.Service) error) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	var refusal error
	for next := ""; ; {
		list, err := c.readServices(ctx, next, func(service corev1.Service) error {
			refusal = visit(&service)
			return refusal
		})
		if err != nil {
			// Unlike a Node, the list of Services cannot be absent.
			return cmp.Or(refusal, explain(err), errors.New("the API server answered 404"))
		}
		next = list.Continue
		if next == "" {
			return nil
		}
	}
}

func (c *Cluster) readServices(ctx context.Context, next string, visit func(corev1.Service) error) (list metav1.ListMeta, err error) {
	ctx, page := budget.NewPage(ctx)
	options := &metav1.ListOptions{Limit: servicesPerPage, Continue: next}
	reply, err := c.core.Get().Resource("services").VersionedParams(options, scheme.ParameterCodec).Stream(ctx)
	if err != nil {
		return list, err
	}
	defer func() { _ = reply.Close() }()
	others, err := budget.EachItem(page, reply, "items", visit)
	if err != nil {
		return list, err
	}
	err = json.Unmarshal(others["metadata"], &list)
	return list, err
}
