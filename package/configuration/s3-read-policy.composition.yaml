# The name and labels are those of awslabs/crossplane-on-eks, so its claims apply unchanged.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: read-s3.iampolicy.awsblueprints.io
  labels:
    iam.awsblueprints.io/policy-type: read
    iam.awsblueprints.io/service: s3-bucket
    iam.awsblueprints.io/attach-policy: "true"
spec:
  compositeTypeRef:
    apiVersion: awsblueprints.io/v1alpha1
    kind: XIAMPolicy
  writeConnectionSecretsToNamespace: crossplane-system
  mode: Pipeline
  pipeline:
    - step: emr
      functionRef:
        name: function-emr
      input:
        apiVersion: emr.fn.crossplane.io/v1beta1
        kind: Input
        compose: S3ReadPolicy
        settingsFrom: function-emr
