// Command manager runs Ironstack's controllers.
package main

import (
	"errors"
	"flag"
	"fmt"
	"net/http"
	"os"

	"github.com/spf13/pflag"
	_ "golang.org/x/crypto/x509roots/fallback" // The image has no CA bundle.
	"k8s.io/component-base/logs"
	logsv1 "k8s.io/component-base/logs/api/v1"
	_ "k8s.io/component-base/logs/json/register"
	"k8s.io/klog/v2"
	"sigs.k8s.io/cluster-api/util/flags"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/ironstack/ironstack/controllers"
	"github.com/ironstack/ironstack/pkg/budget"
	"github.com/ironstack/ironstack/pkg/httpclient"
	"github.com/ironstack/ironstack/pkg/httpmetrics"
	"github.com/ironstack/ironstack/pkg/kinds"
	"github.com/ironstack/ironstack/pkg/salvage"
	"github.com/ironstack/ironstack/pkg/version"
)

type options struct {
	controllers.Options
	healthAddress, leaseNamespace string
	tenantBudgetMiB               uint16
	leaderElect, version          bool
	diagnostics                   flags.ManagerOptions
	logs                          *logs.Options
}

func main() {
	o := options{logs: logs.NewOptions()}
	pflag.StringVar(&o.Namespace, "namespace", "", "The only namespace to watch. The default is all.")
	pflag.StringVar(&o.WatchFilter, "watch-filter", "", "Act only on objects whose label cluster.x-k8s.io/watch-filter has this value.")
	pflag.StringVar(&o.KeepalivedNamespace, "keepalived-namespace", "ironstack-system", "The namespace for the pods of KeepalivedGroups.")
	image := func(name string) string { return "localhost/ironstack-" + name + ":" + version.String() }
	pflag.StringVar(&o.Images.Ironic, "ironic-image", image("ironic"), "The default image of Ironic, dnsmasq and the image server.")
	pflag.StringVar(&o.Images.Keepalived, "keepalived-image", image("keepalived"), "The default image of keepalived.")
	pflag.StringVar(&o.Images.Ramdisk, "ramdisk-image", image("ramdisk"), "The image with the default agent ramdisk.")
	pflag.StringVar(&o.Images.InstanceHA, "instanceha-image", "localhost/ironstack:"+version.String(),
		"The image of dedicated InstanceHAs, which is the manager's own.")
	pflag.StringVar(&o.InstanceHA, "instanceha", "",
		"Be the pod of this dedicated InstanceHA of --namespace, and nothing else. The manager sets it.")
	pflag.Uint16Var(&o.tenantBudgetMiB, "tenant-budget-mib", budget.DefaultTenantMiB,
		"The memory for the replies of one namespace's or one identity's clouds.")
	pflag.StringVar(&o.healthAddress, "health-addr", ":9440", "The address of /healthz and /readyz, or 0 for none.")
	pflag.BoolVar(&o.leaderElect, "leader-elect", false, "Act only while holding the lease. Needed with several replicas.")
	pflag.StringVar(&o.leaseNamespace, "leader-elect-namespace", "", "The namespace of the lease. The default is the pod's.")
	pflag.BoolVar(&o.version, "version", false, "Print the version and exit.")
	flags.AddManagerOptions(pflag.CommandLine, &o.diagnostics)
	logsv1.AddFlags(o.logs, pflag.CommandLine)
	pflag.CommandLine.AddGoFlagSet(flag.CommandLine)
	pflag.Parse()

	if o.version {
		fmt.Println(version.String())
	} else if err := run(o); err != nil {
		fmt.Fprintln(os.Stderr, "manager:", err)
		os.Exit(1)
	}
}

// +kubebuilder:rbac:groups=authentication.k8s.io,resources=tokenreviews,verbs=create
// +kubebuilder:rbac:groups=authorization.k8s.io,resources=subjectaccessreviews,verbs=create

func run(o options) error {
	if o.InstanceHA != "" {
		if o.Namespace == "" {
			return errors.New("--instanceha needs --namespace")
		}
		o.leaderElect, o.leaseNamespace = true, o.Namespace
	}
	if o.tenantBudgetMiB == 0 {
		return errors.New("--tenant-budget-mib must be at least 1")
	}
	budget.SetTenantMiB(int64(o.tenantBudgetMiB))
	if err := logsv1.ValidateAndApply(o.logs, nil); err != nil {
		return err
	}
	ctrl.SetLogger(klog.Background())
	config, err := ctrl.GetConfig()
	if err != nil {
		return err
	}
	config.UserAgent = "ironstack/" + version.String()
	scheme := kinds.NewScheme()
	config.Wrap(httpclient.LimitWatchStart)
	config.Wrap(salvage.Replies(scheme))
	metrics.Registry.MustRegister(httpmetrics.Collectors()...)
	_, diagnostics, err := flags.GetManagerOptions(o.diagnostics)
	if err != nil {
		return err
	}
	settings := ctrl.Options{
		Scheme: scheme, Cache: o.Cache(), Client: o.Client(), Metrics: *diagnostics, HealthProbeBindAddress: o.healthAddress,
	}
	if o.leaderElect {
		if err := addElection(&settings, config, o); err != nil {
			return err
		}
	}
	manager, err := ctrl.NewManager(config, settings)
	if err != nil {
		return err
	}
	ctx := ctrl.SetupSignalHandler()
	if err := errors.Join(
		controllers.Setup(ctx, manager, o.Options),
		manager.AddHealthzCheck("ping", healthz.Ping),
		manager.AddReadyzCheck("cache", func(request *http.Request) error {
			if !manager.GetCache().WaitForCacheSync(request.Context()) {
				return errors.New("the cache has not synced")
			}
			return nil
		}),
	); err != nil {
		return err
	}
	ctrl.Log.Info("Starting Ironstack", "version", version.String())
	return manager.Start(ctx)
}
