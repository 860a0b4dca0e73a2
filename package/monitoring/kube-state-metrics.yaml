# A configuration for kube-state-metrics' custom resource metrics. Pass it with
# --custom-resource-state-config-file, or under customResourceState.config in the Helm chart. Scrape
# with `honor_labels: true`, or every series has kube-state-metrics' own namespace.
#
# It gives these series:
#
#   emr_condition                    1, with the labels type, status and reason
#   emr_phase                        1, with the label phase
#   emr_next_run_timestamp_seconds   status.nextRunAt
#   emr_run_end_timestamp_seconds    When each of a SparkJob's last five runs ended, with the labels
#                                    sequence, state and reason
#   emr_job_run                      1, with the labels state, timed_out, owner and reason
#   emr_package_healthy              1 or 0, for each Function and Provider
#
# Each also has the labels customresource_group, customresource_kind, customresource_version and
# name. It has namespace and claim where there is one.
#
# It reads composites and no claims, so that each job has one series. A kind that is not installed
# is passed over. For a composite of your own XRD, add its kind here and in rbac.yaml.
kind: CustomResourceStateMetrics
spec:
  resources:
    - groupVersionKind: {group: emr.crossplane.io, version: v1alpha1, kind: XSparkJob}
      metricNamePrefix: emr
      labelsFromPath: &of-a-claim
        name: [metadata, name]
        namespace: [spec, claimRef, namespace]
        claim: [spec, claimRef, name]
      metrics: &of-a-spark-job
        - &condition
          name: condition
          help: A condition of a composite.
          each:
            type: Info
            info:
              path: [status, conditions]
              labelsFromPath: {type: [type], status: [status], reason: [reason]}
        - &phase
          name: phase
          help: The phase of a job or a cluster.
          each:
            type: Info
            info:
              path: [status, phase]
              labelsFromPath: {phase: []}
        - name: next_run_timestamp_seconds
          help: When a SparkJob is to run next. It is in the past while that run waits.
          # Most jobs have no next run, and an active run has no end. Neither is worth a line in the log.
          errorLogV: 10
          each:
            type: Gauge
            gauge:
              path: [status, nextRunAt]
        - name: run_end_timestamp_seconds
          help: When each of a SparkJob's last five runs ended.
          errorLogV: 10
          each:
            type: Gauge
            gauge:
              path: [status, runs]
              valueFrom: [finishedAt]
              labelsFromPath: {sequence: [sequence], state: [state], reason: [failureReason]}
    - groupVersionKind: {group: emr.crossplane.io, version: v1alpha1, kind: XSparkRole}
      metricNamePrefix: emr
      labelsFromPath: *of-a-claim
      metrics: [*condition]
    - groupVersionKind: {group: emr.crossplane.io, version: v1alpha1, kind: XEMRVirtualCluster}
      metricNamePrefix: emr
      labelsFromPath: *of-a-claim
      metrics: [*condition]
    - groupVersionKind: {group: emr.crossplane.io, version: v1alpha1, kind: XEMRCluster}
      metricNamePrefix: emr
      labelsFromPath: *of-a-claim
      metrics: [*condition, *phase]
    - groupVersionKind: {group: awsblueprints.io, version: v1alpha1, kind: XEMRContainer}
      metricNamePrefix: emr
      labelsFromPath: *of-a-claim
      metrics: [*condition, *phase]
    - groupVersionKind: {group: awsblueprints.io, version: v1alpha1, kind: XIRSA}
      metricNamePrefix: emr
      labelsFromPath: *of-a-claim
      metrics: [*condition]
    - groupVersionKind: {group: awsblueprints.io, version: v1alpha1, kind: XIAMPolicy}
      metricNamePrefix: emr
      labelsFromPath: *of-a-claim
      metrics: [*condition]
    - groupVersionKind: {group: awsblueprints.io, version: v1alpha1, kind: XObjectStorage}
      metricNamePrefix: emr
      labelsFromPath: *of-a-claim
      metrics: [*condition]

    - groupVersionKind: {group: emr.m.crossplane.io, version: v1alpha1, kind: SparkJob}
      metricNamePrefix: emr
      labelsFromPath: &of-a-namespace
        name: [metadata, name]
        namespace: [metadata, namespace]
      metrics: *of-a-spark-job
    - groupVersionKind: {group: emr.m.crossplane.io, version: v1alpha1, kind: SparkRole}
      metricNamePrefix: emr
      labelsFromPath: *of-a-namespace
      metrics: [*condition]
    - groupVersionKind: {group: emr.m.crossplane.io, version: v1alpha1, kind: EMRVirtualCluster}
      metricNamePrefix: emr
      labelsFromPath: *of-a-namespace
      metrics: [*condition]
    - groupVersionKind: {group: emr.m.crossplane.io, version: v1alpha1, kind: EMRCluster}
      metricNamePrefix: emr
      labelsFromPath: *of-a-namespace
      metrics: [*condition, *phase]

    - groupVersionKind: {group: containers.emr.crossplane.io, version: v1alpha1, kind: JobRun}
      metricNamePrefix: emr
      labelsFromPath: *of-a-namespace
      metrics: &of-a-job-run
        - name: job_run
          help: The state of a JobRun of provider-emr. One that a composite made has an owner.
          labelsFromPath:
            owner: [metadata, ownerReferences, "[controller=true]", name]
            state: [status, atProvider, state]
            timed_out: [status, atProvider, timedOut]
          each:
            type: Info
            info:
              path: [status, conditions, "[type=Ready]", reason]
              labelsFromPath: {reason: []}
    - groupVersionKind: {group: containers.emr.m.crossplane.io, version: v1alpha1, kind: JobRun}
      metricNamePrefix: emr
      labelsFromPath: *of-a-namespace
      metrics: *of-a-job-run

    - groupVersionKind: {group: pkg.crossplane.io, version: v1, kind: Function}
      metricNamePrefix: emr
      labelsFromPath: {name: [metadata, name]}
      metrics: &of-a-package
        - name: package_healthy
          help: 1 if Crossplane calls a package healthy, which needs its Deployment to be available.
          each:
            type: Gauge
            gauge:
              path: [status, conditions, "[type=Healthy]", status]
              nilIsZero: true
    - groupVersionKind: {group: pkg.crossplane.io, version: v1, kind: Provider}
      metricNamePrefix: emr
      labelsFromPath: {name: [metadata, name]}
      metrics: *of-a-package
