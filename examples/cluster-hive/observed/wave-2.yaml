# Generated from claim.yaml and settings.yaml by `UPDATE=1 cargo test`.
apiVersion: iam.aws.upbound.io/v1beta1
kind: Policy
metadata:
  annotations:
    crossplane.io/composition-resource-name: instance-policy
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: warehouse-48ab2c29bf2b-instance
    emr.fn.crossplane.io/allowed: all
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 2
  labels:
    crossplane.io/claim-name: warehouse
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: warehouse
  name: warehouse-48ab2c29bf2b-instance
spec:
  deletionPolicy: Orphan
  forProvider:
    path: /
    policy: '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":["kms:CreateGrant","kms:ListGrants","kms:RevokeGrant"],"Resource":["arn:aws:kms:eu-west-1:111122223333:key/0f8e2b6c-4d1a-4c7e-9b35-a6d2c8e01f47"],"Condition":{"Bool":{"kms:GrantIsForAWSResource":"true"}}},{"Effect":"Allow","Action":["kms:Decrypt","kms:DescribeKey","kms:Encrypt","kms:GenerateDataKey","kms:GenerateDataKeyWithoutPlaintext","kms:ReEncryptFrom","kms:ReEncryptTo"],"Resource":["arn:aws:kms:eu-west-1:111122223333:key/0f8e2b6c-4d1a-4c7e-9b35-a6d2c8e01f47"]},{"Effect":"Allow","Action":["s3:AbortMultipartUpload","s3:DeleteObject","s3:ListMultipartUploadParts","s3:PutObject"],"Resource":["arn:aws:s3:::sales-warehouse/hive/*","arn:aws:s3:::sales-warehouse/hive_$folder$","arn:aws:s3:::warehouse-48ab2c29bf2b/logs/*","arn:aws:s3:::warehouse-48ab2c29bf2b/logs_$folder$"]},{"Effect":"Allow","Action":["s3:GetObject"],"Resource":["arn:aws:s3:::sales-jobs/orders.hql","arn:aws:s3:::sales-jobs/tables.hql","arn:aws:s3:::sales-warehouse/hive","arn:aws:s3:::sales-warehouse/hive/*","arn:aws:s3:::sales-warehouse/hive_$folder$","arn:aws:s3:::warehouse-48ab2c29bf2b/logs","arn:aws:s3:::warehouse-48ab2c29bf2b/logs/*","arn:aws:s3:::warehouse-48ab2c29bf2b/logs_$folder$"]},{"Effect":"Allow","Action":["s3:ListBucket"],"Resource":["arn:aws:s3:::sales-warehouse"],"Condition":{"StringLike":{"s3:prefix":["hive","hive/*","hive_$folder$"]}}},{"Effect":"Allow","Action":["s3:ListBucket"],"Resource":["arn:aws:s3:::warehouse-48ab2c29bf2b"],"Condition":{"StringLike":{"s3:prefix":["logs/*"]}}},{"Effect":"Allow","Action":["s3:ListBucketMultipartUploads"],"Resource":["arn:aws:s3:::sales-warehouse","arn:aws:s3:::warehouse-48ab2c29bf2b"]}]}'
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:iam::111122223333:policy/warehouse-48ab2c29bf2b-instance
    policy: '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":["kms:CreateGrant","kms:ListGrants","kms:RevokeGrant"],"Resource":["arn:aws:kms:eu-west-1:111122223333:key/0f8e2b6c-4d1a-4c7e-9b35-a6d2c8e01f47"],"Condition":{"Bool":{"kms:GrantIsForAWSResource":"true"}}},{"Effect":"Allow","Action":["kms:Decrypt","kms:DescribeKey","kms:Encrypt","kms:GenerateDataKey","kms:GenerateDataKeyWithoutPlaintext","kms:ReEncryptFrom","kms:ReEncryptTo"],"Resource":["arn:aws:kms:eu-west-1:111122223333:key/0f8e2b6c-4d1a-4c7e-9b35-a6d2c8e01f47"]},{"Effect":"Allow","Action":["s3:AbortMultipartUpload","s3:DeleteObject","s3:ListMultipartUploadParts","s3:PutObject"],"Resource":["arn:aws:s3:::sales-warehouse/hive/*","arn:aws:s3:::sales-warehouse/hive_$folder$","arn:aws:s3:::warehouse-48ab2c29bf2b/logs/*","arn:aws:s3:::warehouse-48ab2c29bf2b/logs_$folder$"]},{"Effect":"Allow","Action":["s3:GetObject"],"Resource":["arn:aws:s3:::sales-jobs/orders.hql","arn:aws:s3:::sales-jobs/tables.hql","arn:aws:s3:::sales-warehouse/hive","arn:aws:s3:::sales-warehouse/hive/*","arn:aws:s3:::sales-warehouse/hive_$folder$","arn:aws:s3:::warehouse-48ab2c29bf2b/logs","arn:aws:s3:::warehouse-48ab2c29bf2b/logs/*","arn:aws:s3:::warehouse-48ab2c29bf2b/logs_$folder$"]},{"Effect":"Allow","Action":["s3:ListBucket"],"Resource":["arn:aws:s3:::sales-warehouse"],"Condition":{"StringLike":{"s3:prefix":["hive","hive/*","hive_$folder$"]}}},{"Effect":"Allow","Action":["s3:ListBucket"],"Resource":["arn:aws:s3:::warehouse-48ab2c29bf2b"],"Condition":{"StringLike":{"s3:prefix":["logs/*"]}}},{"Effect":"Allow","Action":["s3:ListBucketMultipartUploads"],"Resource":["arn:aws:s3:::sales-warehouse","arn:aws:s3:::warehouse-48ab2c29bf2b"]}]}'
  conditions:
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Success
    status: "True"
    type: LastAsyncOperation
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    observedGeneration: 2
    reason: ReconcileSuccess
    status: "True"
    type: Synced
---
apiVersion: iam.aws.upbound.io/v1beta1
kind: Role
metadata:
  annotations:
    crossplane.io/composition-resource-name: instance-role
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: warehouse-48ab2c29bf2b-instance
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 2
  labels:
    crossplane.io/claim-name: warehouse
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: warehouse
  name: warehouse-48ab2c29bf2b-instance
spec:
  deletionPolicy: Orphan
  forProvider:
    assumeRolePolicy: '{"Version":"2012-10-17","Statement":[{"Action":"sts:AssumeRole","Effect":"Allow","Principal":{"Service":"ec2.amazonaws.com"}}]}'
    maxSessionDuration: 3600
    path: /
    permissionsBoundary: arn:aws:iam::111122223333:policy/platform-boundary
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:iam::111122223333:role/warehouse-48ab2c29bf2b-instance
    assumeRolePolicy: '{"Version":"2012-10-17","Statement":[{"Action":"sts:AssumeRole","Effect":"Allow","Principal":{"Service":"ec2.amazonaws.com"}}]}'
    permissionsBoundary: arn:aws:iam::111122223333:policy/platform-boundary
  conditions:
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Success
    status: "True"
    type: LastAsyncOperation
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    observedGeneration: 2
    reason: ReconcileSuccess
    status: "True"
    type: Synced
---
apiVersion: s3.aws.upbound.io/v1beta2
kind: Bucket
metadata:
  annotations:
    crossplane.io/composition-resource-name: s3-bucket
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: warehouse-48ab2c29bf2b
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    crossplane.io/claim-name: warehouse
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: warehouse
  name: warehouse-48ab2c29bf2b
spec:
  deletionPolicy: Orphan
  forProvider:
    region: eu-west-1
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:s3:::warehouse-48ab2c29bf2b
  conditions:
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Success
    status: "True"
    type: LastAsyncOperation
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    observedGeneration: 1
    reason: ReconcileSuccess
    status: "True"
    type: Synced
