# The name and labels are those of awslabs/crossplane-on-eks, so its claims apply unchanged.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: irsa-exact.awsblueprints.io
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
        compose: IRSA
        settingsFrom: function-emr
