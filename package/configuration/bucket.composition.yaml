# The name and labels are those of awslabs/crossplane-on-eks, so its claims apply unchanged.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: s3bucket.awsblueprints.io
  labels:
    awsblueprints.io/provider: aws
    awsblueprints.io/environment: dev
    s3.awsblueprints.io/configuration: standard
spec:
  compositeTypeRef:
    apiVersion: awsblueprints.io/v1alpha1
    kind: XObjectStorage
  writeConnectionSecretsToNamespace: crossplane-system
  mode: Pipeline
  pipeline:
    - step: emr
      functionRef:
        name: function-emr
      input:
        apiVersion: emr.fn.crossplane.io/v1beta1
        kind: Input
        compose: Bucket
        settingsFrom: function-emr
