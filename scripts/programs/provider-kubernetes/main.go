// Command provider-kubernetes runs all of provider-kubernetes's controllers,
// unchanged. The provider's own command always takes ports 8080 and 9443, which
// the function's image needs in the same network.
package main

import (
	"log"
	"time"

	"github.com/crossplane-contrib/provider-kubernetes/apis"
	provider "github.com/crossplane-contrib/provider-kubernetes/internal/controller"
	"github.com/crossplane/crossplane-runtime/pkg/controller"
	"github.com/crossplane/crossplane-runtime/pkg/feature"
	"github.com/crossplane/crossplane-runtime/pkg/logging"
	"github.com/crossplane/crossplane-runtime/pkg/ratelimiter"
	"github.com/crossplane/crossplane-runtime/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/pkg/statemetrics"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
)

func main() {
	logger := zap.New(zap.UseDevMode(true), zap.JSONEncoder())
	ctrl.SetLogger(logger)

	config := ratelimiter.LimitRESTConfig(ctrl.GetConfigOrDie(), 100)
	manager, err := ctrl.NewManager(config, ctrl.Options{Metrics: metrics.Options{BindAddress: "0"}})
	check(err)
	check(apis.AddToScheme(manager.GetScheme()))

	// The provider's own defaults.
	options := controller.Options{
		Logger:                  logging.NewLogrLogger(logger),
		MaxConcurrentReconciles: 100,
		PollInterval:            10 * time.Minute,
		GlobalRateLimiter:       ratelimiter.NewGlobal(100),
		Features:                &feature.Flags{},
		MetricOptions: &controller.MetricOptions{
			PollStateMetricInterval: 5 * time.Second,
			MRMetrics:               managed.NewMRMetricRecorder(),
			MRStateMetrics:          statemetrics.NewMRStateMetrics(),
		},
	}
	options.Features.Enable(feature.EnableBetaManagementPolicies)
	check(provider.Setup(manager, options, false, time.Minute, 10))
	check(manager.Start(ctrl.SetupSignalHandler()))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
