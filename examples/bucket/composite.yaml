# Generated from claim.yaml and settings.yaml by `make generate`.
apiVersion: awsblueprints.io/v1alpha1
kind: XObjectStorage
metadata:
  labels:
    crossplane.io/claim-name: reports
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: reports
  name: reports
spec:
  claimRef:
    apiVersion: awsblueprints.io/v1alpha1
    kind: ObjectStorage
    name: reports
    namespace: sales
  resourceConfig:
    deletionPolicy: Orphan
    name: sales-reports-eu
    region: eu-west-1
