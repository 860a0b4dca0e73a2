# A composite and its resources, with version 1 of the ledger. Clusters hold such objects for ever,
# so this file is never edited or regenerated. A new format gets a new file beside it.
---
apiVersion: awsblueprints.io/v1alpha1
kind: XEMRContainer
metadata:
  generation: 17
  name: orders-x7k2p
  uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
spec:
  access:
    policyArns:
    - arn:aws:iam::111122223333:policy/shared
    read:
    - s3://acme-lake/orders/
  awsAccountID: "111122223333"
  claimRef:
    apiVersion: awsblueprints.io/v1alpha1
    kind: EMRContainer
    name: orders
    namespace: sales
  eksOIDC: oidc.eks.eu-west-1.amazonaws.com/id/5C1D
  jobParams:
    configurationOverrides:
    - classification: spark-defaults
      properties:
        spark.speculation: true
    maxAttempts: 2
    release: emr-7.5.0-latest
    run: 8
    sparkConf:
      spark.app.name: daily orders
      spark.executor.instances: 2
    sparkEntryPoint: s3://acme-code/orders.py
    sparkEntryPointArgs:
    - --day
    - "1"
    sparkSubmitParameters: --verbose
    virtualClusterId: vc1
  permissionsBoundaryArn: arn:aws:iam::111122223333:policy/boundary
  resourceConfig:
    region: eu-west-1
    tags:
    - key: Team
      value: sales
  resourceRefs:
  - apiVersion: iam.aws.crossplane.io/v1beta1
    kind: RolePolicyAttachment
    name: orders-x7k2p-b77a064776aa-99fc8820062b
  - apiVersion: iam.aws.crossplane.io/v1beta1
    kind: RolePolicyAttachment
    name: orders-x7k2p-b77a064776aa-policy
  - apiVersion: emrcontainers.aws.crossplane.io/v1alpha1
    kind: JobRun
    name: orders-x7k2p-b77a064776aa-run8
  - apiVersion: iam.aws.crossplane.io/v1beta1
    kind: Policy
    name: orders-x7k2p-b77a064776aa
  - apiVersion: iam.aws.crossplane.io/v1beta1
    kind: Role
    name: orders-x7k2p-b77a064776aa
  - apiVersion: s3.aws.crossplane.io/v1beta1
    kind: Bucket
    name: orders-x7k2p-b77a064776aa
status:
  accountId: "111122223333"
  bucketArn: arn:aws:s3:::orders-x7k2p-b77a064776aa
  bucketName: orders-x7k2p-b77a064776aa
  conditions:
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: NoFindings
    status: "True"
    type: Valid
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Provisioned
    status: "True"
    type: Provisioned
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    message: Run 8 (job 00000003standin0004) is running.
    reason: Running
    status: Unknown
    type: Succeeded
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Available
    status: "True"
    type: Ready
  job:
    id: 00000003standin0004
    run: 8
    state: RUNNING
  outputUri: s3://orders-x7k2p-b77a064776aa/job_output
  phase: Running
  readPolicyArn: arn:aws:iam::111122223333:policy/orders-x7k2p-b77a064776aa
  roleArn: arn:aws:iam::111122223333:role/orders-x7k2p-b77a064776aa
  roleName: orders-x7k2p-b77a064776aa
  runs:
  - id: 00000003standin0001
    run: 2
    state: COMPLETED
  - failureReason: USER_ERROR
    id: 00000003standin0002
    run: 3
    state: FAILED
    stateDetails: The driver failed
  - id: 00000003standin0003
    run: 4
    state: CANCELLED
    stateDetails: '`suspend` was set'
  - run: 5
    state: CANCELLED
    stateDetails: a higher run replaced it before it was submitted
  - id: 00000003standin0004
    run: 8
    state: RUNNING
  virtualClusterId: vc1
  writePolicyArn: arn:aws:iam::111122223333:policy/orders-x7k2p-b77a064776aa
---
apiVersion: s3.aws.crossplane.io/v1beta1
kind: Bucket
metadata:
  annotations:
    crossplane.io/composition-resource-name: s3-bucket
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: orders-x7k2p-b77a064776aa
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: orders-x7k2p-
  generation: 1
  labels:
    crossplane.io/claim-name: orders
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: orders-x7k2p
  name: orders-x7k2p-b77a064776aa
  ownerReferences:
  - apiVersion: awsblueprints.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XEMRContainer
    name: orders-x7k2p
    uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
  uid: "00000000-0000-4000-8000-000000000003"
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
      - key: Team
        value: sales
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:s3:::orders-x7k2p-b77a064776aa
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
kind: Policy
metadata:
  annotations:
    crossplane.io/composition-resource-name: policy
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: arn:aws:iam::111122223333:policy/orders-x7k2p-b77a064776aa
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: orders-x7k2p-
  generation: 1
  labels:
    crossplane.io/claim-name: orders
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: orders-x7k2p
  name: orders-x7k2p-b77a064776aa
  ownerReferences:
  - apiVersion: awsblueprints.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XEMRContainer
    name: orders-x7k2p
    uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
  uid: "00000000-0000-4000-8000-000000000001"
spec:
  deletionPolicy: Delete
  forProvider:
    document: '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":["s3:AbortMultipartUpload","s3:DeleteObject","s3:ListMultipartUploadParts","s3:PutObject"],"Resource":["arn:aws:s3:::orders-x7k2p-b77a064776aa/*"]},{"Effect":"Allow","Action":["s3:GetObject"],"Resource":["arn:aws:s3:::acme-code/orders.py","arn:aws:s3:::acme-lake/orders","arn:aws:s3:::acme-lake/orders/*","arn:aws:s3:::acme-lake/orders_$folder$","arn:aws:s3:::orders-x7k2p-b77a064776aa/*"]},{"Effect":"Allow","Action":["s3:ListBucket"],"Resource":["arn:aws:s3:::orders-x7k2p-b77a064776aa"]},{"Effect":"Allow","Action":["s3:ListBucket"],"Resource":["arn:aws:s3:::acme-lake"],"Condition":{"StringLike":{"s3:prefix":["orders/*"]}}},{"Effect":"Allow","Action":["s3:ListBucketMultipartUploads"],"Resource":["arn:aws:s3:::orders-x7k2p-b77a064776aa"]}]}'
    name: orders-x7k2p-b77a064776aa
    tags:
    - key: Team
      value: sales
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:iam::111122223333:policy/orders-x7k2p-b77a064776aa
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
    crossplane.io/external-name: orders-x7k2p-b77a064776aa
    emr.fn.crossplane.io/runs: >-
      {"version":1,"runs":[{"run":2,"id":"00000003standin0001","state":"COMPLETED","fingerprint":"84cc.bb9a.db3c.1ec8.02ae.0aa4.0864.913d"},{"run":3,"id":"00000003standin0002","state":"FAILED","failureReason":"USER_ERROR","stateDetails":"The
      driver
      failed","fingerprint":"84cc.bb9a.db3c.1ec8.02ae.0aa4.0864.913d"},{"run":4,"id":"00000003standin0003","state":"CANCELLED","stateDetails":"`suspend`
      was
      set","fingerprint":"84cc.bb9a.db3c.1ec8.02ae.0aa4.0864.913d"},{"run":5,"state":"CANCELLED","stateDetails":"a
      higher run replaced it before it was
      submitted","fingerprint":"84cc.bb9a.db3c.1ec8.02ae.0aa4.0864.913d"},{"run":8,"id":"00000003standin0004","state":"RUNNING","fingerprint":"84cc.bb9a.db3c.1ec8.02ae.0aa4.0864.913d"}]}
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: orders-x7k2p-
  generation: 2
  labels:
    crossplane.io/claim-name: orders
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: orders-x7k2p
  name: orders-x7k2p-b77a064776aa
  ownerReferences:
  - apiVersion: awsblueprints.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XEMRContainer
    name: orders-x7k2p
    uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
  uid: "00000000-0000-4000-8000-000000000002"
spec:
  deletionPolicy: Delete
  forProvider:
    assumeRolePolicyDocument: '{"Version":"2012-10-17","Statement":[{"Action":"sts:AssumeRoleWithWebIdentity","Condition":{"StringEquals":{"oidc.eks.eu-west-1.amazonaws.com/id/5C1D:aud":"sts.amazonaws.com"},"StringLike":{"oidc.eks.eu-west-1.amazonaws.com/id/5C1D:sub":"system:serviceaccount:sales:emr-containers-sa-*-*-111122223333-52nmflu3jxb9615l94fmzvan3dh3zn45x7i8spt"}},"Effect":"Allow","Principal":{"Federated":"arn:aws:iam::111122223333:oidc-provider/oidc.eks.eu-west-1.amazonaws.com/id/5C1D"}}]}'
    maxSessionDuration: 3600
    path: /
    permissionsBoundary: arn:aws:iam::111122223333:policy/boundary
    tags:
    - key: Team
      value: sales
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:iam::111122223333:role/orders-x7k2p-b77a064776aa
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
apiVersion: iam.aws.crossplane.io/v1beta1
kind: RolePolicyAttachment
metadata:
  annotations:
    crossplane.io/composition-resource-name: attachment-99fc8820062b
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: orders-x7k2p-b77a064776aa-99fc8820062b
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: orders-x7k2p-
  generation: 1
  labels:
    crossplane.io/claim-name: orders
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: orders-x7k2p
  name: orders-x7k2p-b77a064776aa-99fc8820062b
  ownerReferences:
  - apiVersion: awsblueprints.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XEMRContainer
    name: orders-x7k2p
    uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
  uid: "00000000-0000-4000-8000-000000000004"
spec:
  deletionPolicy: Delete
  forProvider:
    policyArn: arn:aws:iam::111122223333:policy/shared
    roleName: orders-x7k2p-b77a064776aa
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    attachedPolicyArn: arn:aws:iam::111122223333:policy/shared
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
kind: RolePolicyAttachment
metadata:
  annotations:
    crossplane.io/composition-resource-name: attachment-policy
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: orders-x7k2p-b77a064776aa-policy
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: orders-x7k2p-
  generation: 1
  labels:
    crossplane.io/claim-name: orders
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: orders-x7k2p
  name: orders-x7k2p-b77a064776aa-policy
  ownerReferences:
  - apiVersion: awsblueprints.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XEMRContainer
    name: orders-x7k2p
    uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
  uid: "00000000-0000-4000-8000-000000000005"
spec:
  deletionPolicy: Delete
  forProvider:
    policyArn: arn:aws:iam::111122223333:policy/orders-x7k2p-b77a064776aa
    roleName: orders-x7k2p-b77a064776aa
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    attachedPolicyArn: arn:aws:iam::111122223333:policy/orders-x7k2p-b77a064776aa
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
apiVersion: emrcontainers.aws.crossplane.io/v1alpha1
kind: JobRun
metadata:
  annotations:
    crossplane.io/composition-resource-name: job-run-8
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: 00000003standin0004
    emr.fn.crossplane.io/output: s3://orders-x7k2p-b77a064776aa/
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: orders-x7k2p-
  generation: 1
  labels:
    crossplane.io/claim-name: orders
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: orders-x7k2p
  name: orders-x7k2p-b77a064776aa-run8
  ownerReferences:
  - apiVersion: awsblueprints.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XEMRContainer
    name: orders-x7k2p
    uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
  uid: 00000000-0000-4000-8000-00000000000a
spec:
  deletionPolicy: Delete
  forProvider:
    executionRoleARN: arn:aws:iam::111122223333:role/orders-x7k2p-b77a064776aa
    jobDriver:
      sparkSubmitJobDriver:
        entryPoint: s3://acme-code/orders.py
        entryPointArguments:
        - s3://orders-x7k2p-b77a064776aa/job_output
        - --day
        - "1"
        sparkSubmitParameters: >-
          --conf spark.speculation=true --verbose --conf "spark.app.name=daily
          orders" --conf spark.executor.instances=2
    region: eu-west-1
    releaseLabel: emr-7.5.0-latest
    retryPolicyConfiguration:
      maxAttempts: 2
    tags:
      Team: sales
    virtualClusterId: vc1
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:emr-containers:eu-west-1:111122223333:/virtualclusters/vc1/jobruns/00000003standin0004
    id: 00000003standin0004
    name: orders-x7k2p-b77a064776aa-run8
    state: RUNNING
    virtualClusterID: vc1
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
