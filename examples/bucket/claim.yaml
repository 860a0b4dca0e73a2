# A private, encrypted bucket with a name of its own. It outlives the claim.
apiVersion: awsblueprints.io/v1alpha1
kind: ObjectStorage
metadata:
  name: reports
  namespace: sales
spec:
  resourceConfig:
    name: sales-reports-eu
    region: eu-west-1
    deletionPolicy: Orphan
  writeConnectionSecretToRef:
    name: reports-bucket
