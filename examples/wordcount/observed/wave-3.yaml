# Generated from claim.yaml and settings.yaml by `make generate`.
apiVersion: iam.aws.crossplane.io/v1beta1
kind: Policy
metadata:
  annotations:
    crossplane.io/composition-resource-name: policy
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: arn:aws:iam::111122223333:policy/wordcount-b8a3b5eda640
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    crossplane.io/claim-name: wordcount
    crossplane.io/claim-namespace: analytics
    crossplane.io/composite: wordcount
  name: wordcount-b8a3b5eda640
spec:
  deletionPolicy: Delete
  forProvider:
    document: '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":["s3:AbortMultipartUpload","s3:DeleteObject","s3:ListMultipartUploadParts","s3:PutObject"],"Resource":["arn:aws:s3:::wordcount-b8a3b5eda640/*"]},{"Effect":"Allow","Action":["s3:GetObject"],"Resource":["arn:aws:s3:::eu-west-1.elasticmapreduce/*","arn:aws:s3:::wordcount-b8a3b5eda640/*"]},{"Effect":"Allow","Action":["s3:ListBucket"],"Resource":["arn:aws:s3:::eu-west-1.elasticmapreduce","arn:aws:s3:::wordcount-b8a3b5eda640"]},{"Effect":"Allow","Action":["s3:ListBucketMultipartUploads"],"Resource":["arn:aws:s3:::wordcount-b8a3b5eda640"]}]}'
    name: wordcount-b8a3b5eda640
  managementPolicies:
  - "*"
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:iam::111122223333:policy/wordcount-b8a3b5eda640
  conditions:
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    observedGeneration: 1
    reason: ReconcileSuccess
    status: "True"
    type: Synced
---
apiVersion: iam.aws.crossplane.io/v1beta1
kind: Role
metadata:
  annotations:
    crossplane.io/composition-resource-name: role
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: wordcount-b8a3b5eda640
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 2
  labels:
    crossplane.io/claim-name: wordcount
    crossplane.io/claim-namespace: analytics
    crossplane.io/composite: wordcount
  name: wordcount-b8a3b5eda640
spec:
  deletionPolicy: Delete
  forProvider:
    assumeRolePolicyDocument: '{"Version":"2012-10-17","Statement":[{"Action":"sts:AssumeRoleWithWebIdentity","Condition":{"StringEquals":{"oidc.eks.eu-west-1.amazonaws.com/id/5C1D0E7B9A3F4628B0D4E6F8A1C3957E:aud":"sts.amazonaws.com"},"StringLike":{"oidc.eks.eu-west-1.amazonaws.com/id/5C1D0E7B9A3F4628B0D4E6F8A1C3957E:sub":"system:serviceaccount:analytics:emr-containers-sa-*-*-111122223333-jlhpmtwe8j7f0wpxeitdeqhsdftqtoq7g0"}},"Effect":"Allow","Principal":{"Federated":"arn:aws:iam::111122223333:oidc-provider/oidc.eks.eu-west-1.amazonaws.com/id/5C1D0E7B9A3F4628B0D4E6F8A1C3957E"}}]}'
    maxSessionDuration: 3600
    path: /
  managementPolicies:
  - "*"
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:iam::111122223333:role/wordcount-b8a3b5eda640
  conditions:
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    observedGeneration: 2
    reason: ReconcileSuccess
    status: "True"
    type: Synced
---
apiVersion: s3.aws.crossplane.io/v1beta1
kind: Bucket
metadata:
  annotations:
    crossplane.io/composition-resource-name: s3-bucket
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: wordcount-b8a3b5eda640
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    crossplane.io/claim-name: wordcount
    crossplane.io/claim-namespace: analytics
    crossplane.io/composite: wordcount
  name: wordcount-b8a3b5eda640
spec:
  deletionPolicy: Orphan
  forProvider:
    locationConstraint: eu-west-1
    objectOwnership: BucketOwnerEnforced
    publicAccessBlockConfiguration:
      blockPublicAcls: true
      blockPublicPolicy: true
      ignorePublicAcls: true
      restrictPublicBuckets: true
    serverSideEncryptionConfiguration:
      rules:
      - applyServerSideEncryptionByDefault:
          sseAlgorithm: AES256
  managementPolicies:
  - "*"
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:s3:::wordcount-b8a3b5eda640
  conditions:
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    observedGeneration: 1
    reason: ReconcileSuccess
    status: "True"
    type: Synced
