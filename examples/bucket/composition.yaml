# Generated from claim.yaml and settings.yaml by `make generate`.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  labels:
    awsblueprints.io/environment: dev
    awsblueprints.io/provider: aws
    s3.awsblueprints.io/configuration: standard
  name: s3bucket.awsblueprints.io
spec:
  compositeTypeRef:
    apiVersion: awsblueprints.io/v1alpha1
    kind: XObjectStorage
  mode: Pipeline
  pipeline:
  - functionRef:
      name: function-emr
    input:
      apiVersion: emr.fn.crossplane.io/v1beta1
      compose: Bucket
      kind: Input
      settingsFrom: function-emr
    step: emr
  writeConnectionSecretsToNamespace: crossplane-system
