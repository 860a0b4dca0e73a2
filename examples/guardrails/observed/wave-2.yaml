# Generated from claim.yaml and settings.yaml by `UPDATE=1 cargo test`.
apiVersion: iam.aws.crossplane.io/v1beta1
kind: Policy
metadata:
  annotations:
    crossplane.io/composition-resource-name: policy
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: arn:aws:iam::111122223333:policy/churn-model-231f5c9e6ed2
    emr.fn.crossplane.io/allowed: all
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    crossplane.io/claim-name: churn-model
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: churn-model
  name: churn-model-231f5c9e6ed2
spec:
  deletionPolicy: Delete
  forProvider:
    document: '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":["s3:AbortMultipartUpload","s3:DeleteObject","s3:ListMultipartUploadParts","s3:PutObject"],"Resource":["arn:aws:s3:::churn-model-231f5c9e6ed2/*"]},{"Effect":"Allow","Action":["s3:GetObject"],"Resource":["arn:aws:s3:::churn-model-231f5c9e6ed2/*","arn:aws:s3:::sales-jobs/churn/train.py","arn:aws:s3:::sales-orders/2026","arn:aws:s3:::sales-orders/2026/*","arn:aws:s3:::sales-orders/2026_$folder$","arn:aws:s3:::shared-libs/features-2.1.jar"]},{"Effect":"Allow","Action":["s3:ListBucket"],"Resource":["arn:aws:s3:::churn-model-231f5c9e6ed2"]},{"Effect":"Allow","Action":["s3:ListBucket"],"Resource":["arn:aws:s3:::sales-orders"],"Condition":{"StringLike":{"s3:prefix":["2026","2026/*","2026_$folder$"]}}},{"Effect":"Allow","Action":["s3:ListBucketMultipartUploads"],"Resource":["arn:aws:s3:::churn-model-231f5c9e6ed2"]}]}'
    name: churn-model-231f5c9e6ed2
    tags:
    - key: CostCenter
      value: "4711"
    - key: ManagedBy
      value: platform
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:iam::111122223333:policy/churn-model-231f5c9e6ed2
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
    crossplane.io/external-name: churn-model-231f5c9e6ed2
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 2
  labels:
    crossplane.io/claim-name: churn-model
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: churn-model
  name: churn-model-231f5c9e6ed2
spec:
  deletionPolicy: Delete
  forProvider:
    assumeRolePolicyDocument: '{"Version":"2012-10-17","Statement":[{"Action":"sts:AssumeRoleWithWebIdentity","Condition":{"StringEquals":{"oidc.eks.eu-west-1.amazonaws.com/id/5C1D0E7B9A3F4628B0D4E6F8A1C3957E:aud":"sts.amazonaws.com"},"StringLike":{"oidc.eks.eu-west-1.amazonaws.com/id/5C1D0E7B9A3F4628B0D4E6F8A1C3957E:sub":"system:serviceaccount:sales:emr-containers-sa-*-*-111122223333-mwt3zd8s8gv272ljpho0st46lkre4u3qhbqk2"}},"Effect":"Allow","Principal":{"Federated":"arn:aws:iam::111122223333:oidc-provider/oidc.eks.eu-west-1.amazonaws.com/id/5C1D0E7B9A3F4628B0D4E6F8A1C3957E"}}]}'
    maxSessionDuration: 3600
    path: /data/
    permissionsBoundary: arn:aws:iam::111122223333:policy/platform-boundary
    tags:
    - key: CostCenter
      value: "4711"
    - key: ManagedBy
      value: platform
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:iam::111122223333:role/data/churn-model-231f5c9e6ed2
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
    crossplane.io/external-name: churn-model-231f5c9e6ed2
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    crossplane.io/claim-name: churn-model
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: churn-model
  name: churn-model-231f5c9e6ed2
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
    tagging:
      tagSet:
      - key: CostCenter
        value: "4711"
      - key: ManagedBy
        value: platform
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:s3:::churn-model-231f5c9e6ed2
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
