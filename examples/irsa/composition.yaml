# Generated from claim.yaml and settings.yaml by `make generate`.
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
  - functionRef:
      name: function-emr
    input:
      apiVersion: emr.fn.crossplane.io/v1beta1
      compose: IRSA
      kind: Input
      settingsFrom: function-emr
    step: emr
