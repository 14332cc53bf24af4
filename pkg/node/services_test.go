package node

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
)

func TestServicesAreReadToTheLastPageOrNotAtAll(t *testing.T) {
	const page = `{"kind": "ServiceList", "apiVersion": "v1", "metadata": {"continue": %q}, "items": [{"metadata": {"name": %q}}]}`
	for _, lastPage := range []int{http.StatusOK, http.StatusNotFound} {
		cluster := serve(t, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			switch {
			case r.URL.Query().Get("continue") == "":
				_, _ = fmt.Fprintf(w, page, "more", "first")
			case lastPage == http.StatusOK:
				_, _ = fmt.Fprintf(w, page, "", "second")
			default:
				w.WriteHeader(lastPage)
				_, _ = fmt.Fprint(w, `{"kind": "Status", "apiVersion": "v1", "status": "Failure", "reason": "NotFound", "code": 404}`)
			}
		})
		var names []string
		g, err := NewWithT(t), cluster.EachService(t.Context(), func(service *corev1.Service) error {
			names = append(names, service.Name)
			return nil
		})
		if lastPage == http.StatusOK {
			g.Expect(names, err).To(Equal([]string{"first", "second"}))
		} else {
			g.Expect(err).To(MatchError("the API server answered 404"))
		}
	}
}

func TestDenseListOfServicesIsRefused(t *testing.T) {
	cluster := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, `{"metadata": {}, "items": [{"spec": {"ports": [%s{}]}}]}`, strings.Repeat("{},", 1<<20))
	})
	NewWithT(t).Expect(cluster.EachService(t.Context(), func(*corev1.Service) error { return nil })).NotTo(Succeed())
}
