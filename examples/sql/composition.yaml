# Generated from claim.yaml and settings.yaml by `make generate`.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  labels:
    awsblueprints.io/environment: dev
    awsblueprints.io/type: job-run
  name: job-run.emr-containers.awsblueprints.io
spec:
  compositeTypeRef:
    apiVersion: awsblueprints.io/v1alpha1
    kind: XEMRContainer
  mode: Pipeline
  pipeline:
  - functionRef:
      name: function-emr
    input:
      apiVersion: emr.fn.crossplane.io/v1beta1
      compose: JobRun
      kind: Input
      settingsFrom: function-emr
    step: emr
