// Command jobruns runs provider-aws's JobRun controller alone, for the
// benchmark of provider-emr. Every setting is the default of provider-aws's own
// cmd/provider, where the tests' command in the folder above is tuned for speed.
package main

import (
	"io"
	"log"
	"time"

	emrapi "github.com/crossplane-contrib/provider-aws/apis/emrcontainers/v1alpha1"
	configapi "github.com/crossplane-contrib/provider-aws/apis/v1beta1"
	"github.com/crossplane-contrib/provider-aws/pkg/controller/emrcontainers/jobrun"
	"github.com/crossplane-contrib/provider-aws/pkg/utils/metrics"
	"github.com/crossplane/crossplane-runtime/pkg/controller"
	"github.com/crossplane/crossplane-runtime/pkg/feature"
	"github.com/crossplane/crossplane-runtime/pkg/logging"
	"github.com/crossplane/crossplane-runtime/pkg/ratelimiter"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	"sigs.k8s.io/controller-runtime/pkg/metrics/server"
)

// The defaults of --poll and --max-reconcile-rate.
const (
	poll             = time.Minute
	maxReconcileRate = 10
)

func main() {
	ctrl.SetLogger(zap.New(zap.WriteTo(io.Discard)))

	sync := time.Hour
	manager, err := ctrl.NewManager(ctrl.GetConfigOrDie(), ctrl.Options{
		Cache: cache.Options{SyncPeriod: &sync},
		// provider-emr has the default port.
		Metrics: server.Options{BindAddress: "0"},
	})
	check(err)
	check(configapi.SchemeBuilder.AddToScheme(manager.GetScheme()))
	check(emrapi.SchemeBuilder.AddToScheme(manager.GetScheme()))

	check(metrics.SetupMetrics())
	check(jobrun.SetupJobRun(manager, controller.Options{
		Logger:                  logging.NewLogrLogger(zap.New()),
		MaxConcurrentReconciles: maxReconcileRate,
		PollInterval:            poll,
		GlobalRateLimiter:       ratelimiter.NewGlobal(maxReconcileRate),
		Features:                &feature.Flags{},
	}))
	check(manager.Start(ctrl.SetupSignalHandler()))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
