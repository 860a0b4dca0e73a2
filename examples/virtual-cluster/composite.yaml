# Generated from claim.yaml and settings.yaml by `make generate`.
apiVersion: awsblueprints.io/v1alpha1
kind: XEMRContainer
metadata:
  labels:
    crossplane.io/claim-name: emr
    crossplane.io/claim-namespace: analytics
    crossplane.io/composite: emr
  name: emr
spec:
  claimRef:
    apiVersion: awsblueprints.io/v1alpha1
    kind: EMRContainer
    name: emr
    namespace: analytics
  compositionSelector:
    matchLabels:
      awsblueprints.io/environment: dev
      awsblueprints.io/type: virtual-cluster
  eksClusterName: data-platform
  resourceConfig:
    region: eu-west-1
    tags:
    - key: Team
      value: analytics
