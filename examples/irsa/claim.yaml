# A role for the pods of one service account, with two existing policies on it.
apiVersion: awsblueprints.io/v1alpha1
kind: IRSA
metadata:
  name: notebook
  namespace: analytics
spec:
  compositionRef:
    name: irsa-exact.awsblueprints.io
  resourceConfig:
    region: eu-west-1
  serviceAccountName: notebook
  policyArns:
  - arn:aws:iam::111122223333:policy/analytics-athena
  - arn:aws:iam::111122223333:policy/analytics-lake-read
