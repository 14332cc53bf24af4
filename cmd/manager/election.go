package main

import (
	"crypto/sha256"
	"fmt"
	"os"

	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/ironstack/ironstack/pkg/instanceha/deploy"
	"github.com/ironstack/ironstack/pkg/leader"
	"github.com/ironstack/ironstack/pkg/leader/lease"
)

const podNamespaceFile = "/var/run/secrets/kubernetes.io/serviceaccount/namespace"

// addElection makes the manager, and every write of the process, depend on the lease.
func addElection(settings *ctrl.Options, config *rest.Config, o options) error {
	namespace := o.leaseNamespace
	if namespace == "" {
		own, err := os.ReadFile(podNamespaceFile)
		if err != nil {
			return fmt.Errorf("outside a pod, --leader-elect needs --leader-elect-namespace: %w", err)
		}
		namespace = string(own)
	}
	lock, err := lease.New(config, namespace, leaseName(o), func(why error) {
		ctrl.Log.Error(why, "Lost the lease; exiting")
		klog.FlushAndExit(klog.ExitFlushTimeout, 1)
	})
	if err != nil {
		return err
	}
	leader.Require(lock)
	settings.LeaderElection, settings.LeaderElectionID, settings.LeaderElectionResourceLockInterface = true, leaseName(o), lock
	settings.LeaseDuration, settings.RenewDeadline = new(lease.Duration), new(lease.RenewDeadline)
	// This is safe because the process ends as soon as the manager does.
	settings.LeaderElectionReleaseOnCancel = true

	guarded := rest.CopyConfig(config)
	guarded.Wrap(leader.GuardShared)
	settings.Client.HTTPClient, err = rest.HTTPClientFor(guarded)
	return err
}

// leaseName lets managers with different shares of the objects run side by side.
func leaseName(o options) string {
	if o.InstanceHA != "" {
		return deploy.Name(o.InstanceHA)
	}
	if o.Namespace == "" && o.WatchFilter == "" {
		return "ironstack"
	}
	return fmt.Sprintf("ironstack-%.8x", sha256.Sum256([]byte(o.Namespace+"/"+o.WatchFilter)))
}
