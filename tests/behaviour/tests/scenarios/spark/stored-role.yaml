# A SparkRole's composite and its resources. Clusters hold such objects for ever, so this file is
# never edited or regenerated. A new format gets a new file beside it.
---
apiVersion: emr.crossplane.io/v1alpha1
kind: XSparkRole
metadata:
  creationTimestamp: '2024-01-01T00:00:00Z'
  generation: 4
  labels:
    crossplane.io/claim-name: shared
    crossplane.io/claim-namespace: sales
  name: shared-sales
  uid: uid-of-sales/shared
spec:
  access:
    read:
    - s3://sales-jobs/
  claimRef:
    name: shared
    namespace: sales
  logs:
    s3: s3://sales-logs/
  resourceRefs:
  - apiVersion: iam.aws.crossplane.io/v1beta1
    kind: RolePolicyAttachment
    name: shared-sales-38b5686a644c-policy
  - apiVersion: iam.aws.crossplane.io/v1beta1
    kind: Policy
    name: shared-sales-38b5686a644c
  - apiVersion: iam.aws.crossplane.io/v1beta1
    kind: Role
    name: shared-sales-38b5686a644c
status:
  appliedGeneration: 4
  conditions:
  - lastTransitionTime: '2024-01-01T00:00:00Z'
    reason: NoFindings
    status: 'True'
    type: Valid
  - lastTransitionTime: '2024-01-01T00:00:00Z'
    reason: Provisioned
    status: 'True'
    type: Provisioned
  - lastTransitionTime: '2024-01-01T00:00:00Z'
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
  - lastTransitionTime: '2024-01-01T00:00:00Z'
    reason: Available
    status: 'True'
    type: Ready
  monitoringConfiguration:
    s3MonitoringConfiguration:
      logUri: s3://sales-logs/
  roleArn: arn:aws:iam::111122223333:role/prod_sales_shared
  roleName: prod_sales_shared
  virtualClusterId: vc1
---
apiVersion: iam.aws.crossplane.io/v1beta1
kind: Policy
metadata:
  annotations:
    crossplane.io/composition-resource-name: policy
    crossplane.io/external-create-pending: '2024-01-01T00:00:00Z'
    crossplane.io/external-create-succeeded: '2024-01-01T00:00:00Z'
    crossplane.io/external-name: arn:aws:iam::111122223333:policy/shared-sales-38b5686a644c
    emr.fn.crossplane.io/allowed: all
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: shared-sales-
  generation: 1
  labels:
    crossplane.io/claim-name: shared
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: shared-sales
  name: shared-sales-38b5686a644c
  ownerReferences:
  - apiVersion: emr.crossplane.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XSparkRole
    name: shared-sales
    uid: uid-of-sales/shared
  uid: 00000000-0000-4000-8000-000000000001
spec:
  deletionPolicy: Delete
  forProvider:
    document: '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":["s3:GetObject"],"Resource":["arn:aws:s3:::sales-jobs/*","arn:aws:s3:::sales-logs/*"]},{"Effect":"Allow","Action":["s3:ListBucket"],"Resource":["arn:aws:s3:::sales-jobs","arn:aws:s3:::sales-logs"]},{"Effect":"Allow","Action":["s3:PutObject"],"Resource":["arn:aws:s3:::sales-logs/*"]}]}'
    name: shared-sales-38b5686a644c
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:iam::111122223333:policy/shared-sales-38b5686a644c
  conditions:
  - lastTransitionTime: '2024-01-01T00:00:00Z'
    reason: Available
    status: 'True'
    type: Ready
  - lastTransitionTime: '2024-01-01T00:00:00Z'
    observedGeneration: 1
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
---
apiVersion: iam.aws.crossplane.io/v1beta1
kind: Role
metadata:
  annotations:
    crossplane.io/composition-resource-name: role
    crossplane.io/external-create-pending: '2024-01-01T00:00:00Z'
    crossplane.io/external-create-succeeded: '2024-01-01T00:00:00Z'
    crossplane.io/external-name: prod_sales_shared
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: shared-sales-
  generation: 2
  labels:
    crossplane.io/claim-name: shared
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: shared-sales
  name: shared-sales-38b5686a644c
  ownerReferences:
  - apiVersion: emr.crossplane.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XSparkRole
    name: shared-sales
    uid: uid-of-sales/shared
  uid: 00000000-0000-4000-8000-000000000002
spec:
  deletionPolicy: Delete
  forProvider:
    assumeRolePolicyDocument: '{"Version":"2012-10-17","Statement":[{"Action":"sts:AssumeRoleWithWebIdentity","Condition":{"StringEquals":{"oidc.eks.eu-west-1.amazonaws.com/id/5A1E5:aud":"sts.amazonaws.com"},"StringLike":{"oidc.eks.eu-west-1.amazonaws.com/id/5A1E5:sub":"system:serviceaccount:sales:emr-containers-sa-*-*-111122223333-1bc85plspcdq128ya41itsx663o"}},"Effect":"Allow","Principal":{"Federated":"arn:aws:iam::111122223333:oidc-provider/oidc.eks.eu-west-1.amazonaws.com/id/5A1E5"}}]}'
    maxSessionDuration: 3600
    path: /
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:iam::111122223333:role/prod_sales_shared
  conditions:
  - lastTransitionTime: '2024-01-01T00:00:00Z'
    reason: Available
    status: 'True'
    type: Ready
  - lastTransitionTime: '2024-01-01T00:00:00Z'
    observedGeneration: 2
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
---
apiVersion: iam.aws.crossplane.io/v1beta1
kind: RolePolicyAttachment
metadata:
  annotations:
    crossplane.io/composition-resource-name: attachment-policy
    crossplane.io/external-create-pending: '2024-01-01T00:00:00Z'
    crossplane.io/external-create-succeeded: '2024-01-01T00:00:00Z'
    crossplane.io/external-name: shared-sales-38b5686a644c-policy
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: shared-sales-
  generation: 1
  labels:
    crossplane.io/claim-name: shared
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: shared-sales
  name: shared-sales-38b5686a644c-policy
  ownerReferences:
  - apiVersion: emr.crossplane.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XSparkRole
    name: shared-sales
    uid: uid-of-sales/shared
  uid: 00000000-0000-4000-8000-000000000003
spec:
  deletionPolicy: Delete
  forProvider:
    policyArn: arn:aws:iam::111122223333:policy/shared-sales-38b5686a644c
    roleName: prod_sales_shared
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    attachedPolicyArn: arn:aws:iam::111122223333:policy/shared-sales-38b5686a644c
  conditions:
  - lastTransitionTime: '2024-01-01T00:00:00Z'
    reason: Available
    status: 'True'
    type: Ready
  - lastTransitionTime: '2024-01-01T00:00:00Z'
    observedGeneration: 1
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
