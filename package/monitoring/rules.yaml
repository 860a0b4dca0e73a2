# Prometheus rules on the series that kube-state-metrics.yaml gives. Add this file to rule_files, or
# make it the spec of a PrometheusRule. If one Prometheus has several clusters, add your label for
# the cluster to each `by` and `on`. Each rule groups by object, so that two replicas of
# kube-state-metrics raise one alert.
#
# An alert's `name` is the composite's, and its `claim` is the claim's. Route by `namespace` to
# reach the team. A package is known by the end of its name, such as `-function-emr`. A JobRun that
# you wrote yourself raises EMRRunFailed or EMRRunRefused until it is deleted.
#
# The alerts miss these things:
#
# - A Deployment that is scaled to zero, or whose pod hangs, still counts as available. If it is the
#   function's, schedules turn overdue.
# - A tick that is skipped for its startingDeadline is overdue only until then. Watch for the event
#   TicksSkipped.
# - A job that stays in Provisioning because AWS refuses its role raises nothing. Nor does a
#   cancelled run. Rules of your own can use emr_phase.
# - A cluster's step that fails raises nothing. Watch for the event StepFailed.
# - A cluster that provider-emr cannot watch stays Launched when it ends. Its claim has a warning.
# - A composite of your own XRD is not read until you add it to kube-state-metrics.yaml.
#
# In crossplane-on-eks's layout, a nested composite that is held raises its own alert, with no
# `namespace`.
groups:
  - name: function-emr
    rules:
      # The next run may begin at once, as in a backfill, so a recent end counts as well as the phase.
      - alert: EMRRunFailed
        expr: |
          group by (customresource_group, customresource_kind, namespace, name, claim) (
            emr_phase{phase="Failed", customresource_kind!~"X?EMRCluster"}
            or emr_run_end_timestamp_seconds{state="FAILED"} > time() - 15 * 60
            or emr_run_end_timestamp_seconds{reason="TimedOut"} > time() - 15 * 60
            or emr_job_run{owner="", state=~"FAILED|LOST"}
            or emr_job_run{owner="", timed_out="true"}
          )
        labels: {severity: warning}
        annotations:
          summary: A run of {{ or $labels.claim $labels.name }} has failed.
          description: Its status and events have the reason, and say where the logs are.

      - alert: EMRRunRefused
        expr: |
          group by (customresource_group, customresource_kind, namespace, name, claim) (
            emr_condition{type="Succeeded", reason="Refused"}
            or emr_job_run{owner="", reason="Refused"}
          )
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: AWS refuses to start {{ or $labels.claim $labels.name }}.
          description: Its conditions have AWS's answer.

      - alert: EMRClusterFailed
        expr: |
          group by (customresource_group, customresource_kind, namespace, name, claim) (
            emr_phase{phase=~"Failed|Terminated", customresource_kind=~"X?EMRCluster"}
          )
        labels: {severity: warning}
        annotations:
          summary: The cluster {{ or $labels.claim $labels.name }} has failed or ended.
          description: Its condition Provisioned has the reason.

      - alert: EMRClaimHeld
        expr: |
          group by (customresource_group, customresource_kind, namespace, name, claim) (
            emr_condition{type="Valid", status="False"}
          )
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: A finding holds {{ or $labels.claim $labels.name }}.
          description: Its condition Valid has the findings, each with its fix.

      # A held claim may be unsynced too, and every claim is while the function is down.
      - alert: EMRClaimNotReconciled
        expr: |
          group by (customresource_group, customresource_kind, namespace, name, claim) (
            emr_condition{type="Synced", reason="ReconcileError"}
          )
          unless on (customresource_group, customresource_kind, namespace, name)
            emr_condition{type="Valid", status="False"}
          unless on ()
            emr_package_healthy{customresource_kind="Function", name=~"(.+-)?function-emr"} == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Crossplane cannot reconcile {{ or $labels.claim $labels.name }}.
          description: The condition Synced of {{ $labels.customresource_kind }} {{ $labels.name }} has the error.

      # The wait is in `for`, since a newer tick takes the place of one that waits.
      - alert: EMRScheduleOverdue
        expr: |
          group by (customresource_group, customresource_kind, namespace, name, claim) (
            emr_next_run_timestamp_seconds < time()
          )
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: A run of {{ or $labels.claim $labels.name }} is overdue.
          description: An earlier run has not ended, a finding holds the claim, or Crossplane is not at work on it.

      - alert: EMRFunctionDown
        expr: |
          group by (name) (
            emr_package_healthy{customresource_kind="Function", name=~"(.+-)?function-emr"} == 0
          )
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The function {{ $labels.name }} is down.
          description: No run starts and no status changes. Jobs that are running go on.

      - alert: EMRProviderDown
        expr: |
          group by (name) (
            emr_package_healthy{
              customresource_kind="Provider",
              name=~"(.+-)?provider-(emr|kubernetes|aws|aws-(cloudformation|emrcontainers|iam|s3))"
            } == 0
          )
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The provider {{ $labels.name }} is down.
          description: None of its resources is made, watched or deleted.

      - alert: EMRMetricsMissing
        expr: absent(emr_package_healthy{customresource_kind="Function", name=~"(.+-)?function-emr"})
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: There are no metrics of function-emr.
          description: Either the Function is gone, or kube-state-metrics is not reporting and no other alert can fire.
