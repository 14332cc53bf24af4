package helper

import (
	"context"
	"encoding/json"
	"log/slog"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"

	"github.com/ironstack/ironstack/pkg/httpclient"
	"github.com/ironstack/ironstack/pkg/keepalived"
	"github.com/ironstack/ironstack/pkg/poll"
)

const configMaps = "configmaps"

// Exchange is a member's line to the controller: it watches one ConfigMap for the plan, and reports in another.
// A mounted ConfigMap would bring a change only after a minute or so. None of its calls holds up keepalived.
type Exchange struct {
	client                           *rest.RESTClient
	namespace, planName, reportsName string
	news                             chan struct{}

	mu           sync.Mutex
	plan, report string
	stored       map[string]string
	reports      map[string]keepalived.Report
}

// NewExchange returns the line through two ConfigMaps of a namespace.
func NewExchange(config *rest.Config, namespace, plan, reports string) (*Exchange, error) {
	// The typed client would bring in every API group, which doubles this program's size.
	scheme := runtime.NewScheme()
	if err := corev1.AddToScheme(scheme); err != nil {
		return nil, err
	}
	config.APIPath, config.GroupVersion = "/api", &corev1.SchemeGroupVersion
	config.NegotiatedSerializer = serializer.NewCodecFactory(scheme).WithoutConversion()
	config.Wrap(httpclient.LimitWatchStart)
	client, err := rest.RESTClientFor(config)
	return &Exchange{client: client, namespace: namespace, planName: plan, reportsName: reports, news: make(chan struct{}, 1)}, err
}

func (e *Exchange) latest() (plan string, reports map[string]keepalived.Report) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.plan, e.reports
}

func (e *Exchange) publish(report keepalived.Report) {
	text, _ := json.Marshal(report) // No field can fail.
	e.mu.Lock()
	defer e.mu.Unlock()
	e.report = string(text)
}

func (e *Exchange) run(ctx context.Context, pod string) {
	go e.watch(ctx, e.planName, func(data map[string]string) {
		if plan := data[keepalived.PlanKey]; plan != "" {
			e.plan = plan
		}
	})
	go e.watch(ctx, e.reportsName, func(data map[string]string) { e.stored, e.reports = data, keepalived.DecodeReports(data) })
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		if err := e.send(ctx, pod); err != nil && ctx.Err() == nil {
			slog.Error("The report could not be sent", "error", err)
			poll.Sleep(ctx, retryDelay, nil)
		}
	}, tick)
}

func (e *Exchange) watch(ctx context.Context, name string, store func(map[string]string)) {
	seen := func(object any) {
		configMap, _ := object.(*corev1.ConfigMap)
		e.mu.Lock()
		store(configMap.Data)
		e.mu.Unlock()
		select {
		case e.news <- struct{}{}:
		default:
		}
	}
	_, informer := cache.NewInformerWithOptions(cache.InformerOptions{
		ListerWatcher: cache.NewListWatchFromClient(e.client, configMaps, e.namespace,
			fields.OneTermEqualSelector(metav1.ObjectNameField, name)),
		ObjectType: &corev1.ConfigMap{},
		Handler:    cache.ResourceEventHandlerFuncs{AddFunc: seen, UpdateFunc: func(_, object any) { seen(object) }},
	})
	informer.RunWithContext(ctx)
}

// send writes the report, unless the ConfigMap has it.
func (e *Exchange) send(ctx context.Context, pod string) error {
	const timeout = 10 * time.Second
	e.mu.Lock()
	report, stored := e.report, e.stored[pod]
	e.mu.Unlock()
	if report == "" || report == stored {
		return nil
	}
	patch, err := json.Marshal(corev1.ConfigMap{Data: map[string]string{pod: report}})
	if err != nil {
		return err
	}
	return e.client.Patch(types.MergePatchType).Namespace(e.namespace).Resource(configMaps).Name(e.reportsName).
		Body(patch).Timeout(timeout).Do(ctx).Error()
}
