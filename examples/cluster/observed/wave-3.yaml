# Generated from claim.yaml and settings.yaml by `UPDATE=1 cargo test`.
apiVersion: iam.aws.upbound.io/v1beta1
kind: RolePolicyAttachment
metadata:
  annotations:
    crossplane.io/composition-resource-name: attachment-instance-policy
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: orders-a4c2e87dd797-instance-policy
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    crossplane.io/claim-name: orders
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: orders
  name: orders-a4c2e87dd797-instance-policy
spec:
  deletionPolicy: Orphan
  forProvider:
    policyArn: arn:aws:iam::111122223333:policy/orders-a4c2e87dd797-instance
    role: orders-a4c2e87dd797-instance
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    attachedPolicyArn: arn:aws:iam::111122223333:policy/orders-a4c2e87dd797-instance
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
---
apiVersion: iam.aws.upbound.io/v1beta1
kind: Policy
metadata:
  annotations:
    crossplane.io/composition-resource-name: instance-policy
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: orders-a4c2e87dd797-instance
    emr.fn.crossplane.io/allowed: all
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 2
  labels:
    crossplane.io/claim-name: orders
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: orders
  name: orders-a4c2e87dd797-instance
spec:
  deletionPolicy: Orphan
  forProvider:
    path: /
    policy: '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":["s3:AbortMultipartUpload","s3:DeleteObject","s3:ListMultipartUploadParts","s3:PutObject"],"Resource":["arn:aws:s3:::orders-a4c2e87dd797/logs/*","arn:aws:s3:::orders-a4c2e87dd797/logs_$folder$"]},{"Effect":"Allow","Action":["s3:GetObject"],"Resource":["arn:aws:s3:::orders-a4c2e87dd797/logs","arn:aws:s3:::orders-a4c2e87dd797/logs/*","arn:aws:s3:::orders-a4c2e87dd797/logs_$folder$","arn:aws:s3:::sales-jobs/load.py"]},{"Effect":"Allow","Action":["s3:ListBucket"],"Resource":["arn:aws:s3:::orders-a4c2e87dd797"],"Condition":{"StringLike":{"s3:prefix":["logs/*"]}}},{"Effect":"Allow","Action":["s3:ListBucketMultipartUploads"],"Resource":["arn:aws:s3:::orders-a4c2e87dd797"]}]}'
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:iam::111122223333:policy/orders-a4c2e87dd797-instance
    policy: '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":["s3:AbortMultipartUpload","s3:DeleteObject","s3:ListMultipartUploadParts","s3:PutObject"],"Resource":["arn:aws:s3:::orders-a4c2e87dd797/logs/*","arn:aws:s3:::orders-a4c2e87dd797/logs_$folder$"]},{"Effect":"Allow","Action":["s3:GetObject"],"Resource":["arn:aws:s3:::orders-a4c2e87dd797/logs","arn:aws:s3:::orders-a4c2e87dd797/logs/*","arn:aws:s3:::orders-a4c2e87dd797/logs_$folder$","arn:aws:s3:::sales-jobs/load.py"]},{"Effect":"Allow","Action":["s3:ListBucket"],"Resource":["arn:aws:s3:::orders-a4c2e87dd797"],"Condition":{"StringLike":{"s3:prefix":["logs/*"]}}},{"Effect":"Allow","Action":["s3:ListBucketMultipartUploads"],"Resource":["arn:aws:s3:::orders-a4c2e87dd797"]}]}'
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
kind: InstanceProfile
metadata:
  annotations:
    crossplane.io/composition-resource-name: instance-profile
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: orders-a4c2e87dd797-instance
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 2
  labels:
    crossplane.io/claim-name: orders
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: orders
  name: orders-a4c2e87dd797-instance
spec:
  deletionPolicy: Orphan
  forProvider:
    path: /
    role: orders-a4c2e87dd797-instance
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:iam::111122223333:instance-profile/orders-a4c2e87dd797-instance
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
    crossplane.io/external-name: orders-a4c2e87dd797-instance
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 2
  labels:
    crossplane.io/claim-name: orders
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: orders
  name: orders-a4c2e87dd797-instance
spec:
  deletionPolicy: Orphan
  forProvider:
    assumeRolePolicy: '{"Version":"2012-10-17","Statement":[{"Action":"sts:AssumeRole","Effect":"Allow","Principal":{"Service":"ec2.amazonaws.com"}}]}'
    maxSessionDuration: 3600
    path: /
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:iam::111122223333:role/orders-a4c2e87dd797-instance
    assumeRolePolicy: '{"Version":"2012-10-17","Statement":[{"Action":"sts:AssumeRole","Effect":"Allow","Principal":{"Service":"ec2.amazonaws.com"}}]}'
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
    crossplane.io/external-name: orders-a4c2e87dd797
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    crossplane.io/claim-name: orders
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: orders
  name: orders-a4c2e87dd797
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
    arn: arn:aws:s3:::orders-a4c2e87dd797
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
---
apiVersion: s3.aws.upbound.io/v1beta2
kind: BucketServerSideEncryptionConfiguration
metadata:
  annotations:
    crossplane.io/composition-resource-name: s3-bucket-encryption
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: orders-a4c2e87dd797-encryption
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    crossplane.io/claim-name: orders
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: orders
  name: orders-a4c2e87dd797-encryption
spec:
  deletionPolicy: Orphan
  forProvider:
    bucket: orders-a4c2e87dd797
    region: eu-west-1
    rule:
    - applyServerSideEncryptionByDefault:
        sseAlgorithm: AES256
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    id: orders-a4c2e87dd797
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
---
apiVersion: s3.aws.upbound.io/v1beta2
kind: BucketOwnershipControls
metadata:
  annotations:
    crossplane.io/composition-resource-name: s3-bucket-ownership
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: orders-a4c2e87dd797-ownership
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    crossplane.io/claim-name: orders
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: orders
  name: orders-a4c2e87dd797-ownership
spec:
  deletionPolicy: Orphan
  forProvider:
    bucket: orders-a4c2e87dd797
    region: eu-west-1
    rule:
      objectOwnership: BucketOwnerEnforced
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    id: orders-a4c2e87dd797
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
---
apiVersion: s3.aws.upbound.io/v1beta1
kind: BucketPublicAccessBlock
metadata:
  annotations:
    crossplane.io/composition-resource-name: s3-bucket-public-access
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: orders-a4c2e87dd797-public-access
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    crossplane.io/claim-name: orders
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: orders
  name: orders-a4c2e87dd797-public-access
spec:
  deletionPolicy: Orphan
  forProvider:
    blockPublicAcls: true
    blockPublicPolicy: true
    bucket: orders-a4c2e87dd797
    ignorePublicAcls: true
    region: eu-west-1
    restrictPublicBuckets: true
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    id: orders-a4c2e87dd797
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
---
apiVersion: iam.aws.upbound.io/v1beta1
kind: Policy
metadata:
  annotations:
    crossplane.io/composition-resource-name: service-policy
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: orders-a4c2e87dd797-service
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 2
  labels:
    crossplane.io/claim-name: orders
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: orders
  name: orders-a4c2e87dd797-service
spec:
  deletionPolicy: Orphan
  forProvider:
    path: /
    policy: '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":["iam:PassRole"],"Resource":["arn:aws:iam::111122223333:role/orders-a4c2e87dd797-instance"]}]}'
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:iam::111122223333:policy/orders-a4c2e87dd797-service
    policy: '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":["iam:PassRole"],"Resource":["arn:aws:iam::111122223333:role/orders-a4c2e87dd797-instance"]}]}'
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
    crossplane.io/composition-resource-name: service-role
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: orders-a4c2e87dd797-service
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 2
  labels:
    crossplane.io/claim-name: orders
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: orders
  name: orders-a4c2e87dd797-service
spec:
  deletionPolicy: Orphan
  forProvider:
    assumeRolePolicy: '{"Version":"2012-10-17","Statement":[{"Action":"sts:AssumeRole","Condition":{"ArnLike":{"aws:SourceArn":["arn:aws:elasticmapreduce:eu-west-1:111122223333:*"]},"StringEquals":{"aws:SourceAccount":"111122223333"}},"Effect":"Allow","Principal":{"Service":"elasticmapreduce.amazonaws.com"}}]}'
    maxSessionDuration: 3600
    path: /
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:iam::111122223333:role/orders-a4c2e87dd797-service
    assumeRolePolicy: '{"Version":"2012-10-17","Statement":[{"Action":"sts:AssumeRole","Condition":{"ArnLike":{"aws:SourceArn":["arn:aws:elasticmapreduce:eu-west-1:111122223333:*"]},"StringEquals":{"aws:SourceAccount":"111122223333"}},"Effect":"Allow","Principal":{"Service":"elasticmapreduce.amazonaws.com"}}]}'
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
