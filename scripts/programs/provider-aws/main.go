// Command provider-aws runs provider-aws's own controllers, unchanged, for the
// six kinds that the function composes. The whole provider links every AWS
// service and is too big to build for a test.
package main

import (
	"flag"
	"log"
	"time"

	emrapi "github.com/crossplane-contrib/provider-aws/apis/emrcontainers/v1alpha1"
	iamapi "github.com/crossplane-contrib/provider-aws/apis/iam/v1beta1"
	s3api "github.com/crossplane-contrib/provider-aws/apis/s3/v1beta1"
	configapi "github.com/crossplane-contrib/provider-aws/apis/v1beta1"
	"github.com/crossplane-contrib/provider-aws/pkg/controller/emrcontainers"
	"github.com/crossplane-contrib/provider-aws/pkg/controller/iam/policy"
	"github.com/crossplane-contrib/provider-aws/pkg/controller/iam/role"
	"github.com/crossplane-contrib/provider-aws/pkg/controller/iam/rolepolicyattachment"
	"github.com/crossplane-contrib/provider-aws/pkg/controller/s3/bucket"
	"github.com/crossplane/crossplane-runtime/pkg/controller"
	"github.com/crossplane/crossplane-runtime/pkg/feature"
	"github.com/crossplane/crossplane-runtime/pkg/logging"
	"github.com/crossplane/crossplane-runtime/pkg/ratelimiter"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
)

func main() {
	poll := flag.Duration("poll", time.Minute, "how often IAM and S3 resources are compared with AWS")
	jobPoll := flag.Duration("job-poll", time.Minute, "how often EMR resources are compared with AWS")
	flag.Parse()

	// At this level the log holds every event.
	logger := zap.New(zap.UseDevMode(true), zap.JSONEncoder())
	ctrl.SetLogger(logger)

	config := ctrl.GetConfigOrDie()
	config.QPS, config.Burst = 200, 400
	manager, err := ctrl.NewManager(config, ctrl.Options{Metrics: metrics.Options{BindAddress: "0"}})
	check(err)

	schemes := runtime.NewSchemeBuilder(
		configapi.SchemeBuilder.AddToScheme,
		emrapi.SchemeBuilder.AddToScheme,
		iamapi.SchemeBuilder.AddToScheme,
		s3api.SchemeBuilder.AddToScheme,
	)
	check(schemes.AddToScheme(manager.GetScheme()))

	options := controller.Options{
		Logger:                  logging.NewLogrLogger(logger),
		MaxConcurrentReconciles: 4,
		PollInterval:            *poll,
		GlobalRateLimiter:       ratelimiter.NewGlobal(100),
		Features:                &feature.Flags{},
	}
	check(policy.SetupPolicy(manager, options))
	check(role.SetupRole(manager, options))
	check(rolepolicyattachment.SetupRolePolicyAttachment(manager, options))
	check(bucket.SetupBucket(manager, options))

	options.PollInterval = *jobPoll
	check(emrcontainers.Setup(manager, options))

	check(manager.Start(ctrl.SetupSignalHandler()))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
