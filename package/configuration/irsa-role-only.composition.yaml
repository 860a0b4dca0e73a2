# The name and labels are those of awslabs/crossplane-on-eks, so its claims apply unchanged.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: irsa-role-only.awsblueprints.io
  labels:
    awsblueprints.io/environment: dev
    awsblueprints.io/type: role-only
spec:
  compositeTypeRef:
    apiVersion: awsblueprints.io/v1alpha1
    kind: XIRSA
  mode: Pipeline
  pipeline:
    - step: emr
      functionRef:
        name: function-emr
      input:
        apiVersion: emr.fn.crossplane.io/v1beta1
        kind: Input
        compose: IRSARoleOnly
        settingsFrom: function-emr
