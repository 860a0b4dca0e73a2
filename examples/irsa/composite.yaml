# Generated from claim.yaml and settings.yaml by `make generate`.
apiVersion: awsblueprints.io/v1alpha1
kind: XIRSA
metadata:
  labels:
    crossplane.io/claim-name: notebook
    crossplane.io/claim-namespace: analytics
    crossplane.io/composite: notebook
  name: notebook
spec:
  claimRef:
    apiVersion: awsblueprints.io/v1alpha1
    kind: IRSA
    name: notebook
    namespace: analytics
  compositionRef:
    name: irsa-exact.awsblueprints.io
  policyArns:
  - arn:aws:iam::111122223333:policy/analytics-athena
  - arn:aws:iam::111122223333:policy/analytics-lake-read
  resourceConfig:
    region: eu-west-1
  serviceAccountName: notebook
