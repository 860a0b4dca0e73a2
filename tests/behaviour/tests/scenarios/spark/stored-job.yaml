# A SparkJob's composite and its resources, after three runs. Clusters hold such objects for ever,
# so this file is never edited or regenerated. A new format gets a new file beside it.
---
apiVersion: emr.crossplane.io/v1alpha1
kind: XSparkJob
metadata:
  annotations:
    emr.crossplane.io/run-requested-at: '2024-01-01T02:00:00Z'
  creationTimestamp: '2024-01-01T00:00:00Z'
  generation: 8
  labels:
    crossplane.io/claim-name: orders
    crossplane.io/claim-namespace: sales
  name: orders-x7k2p
  uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
spec:
  access:
    read:
    - s3://sales-orders/
  args:
  - a
  claimRef:
    name: orders
    namespace: sales
  entryPoint: s3://sales-jobs/orders.py
  resourceRefs:
  - apiVersion: iam.aws.crossplane.io/v1beta1
    kind: RolePolicyAttachment
    name: orders-x7k2p-b77a064776aa-policy
  - apiVersion: iam.aws.crossplane.io/v1beta1
    kind: Policy
    name: orders-x7k2p-b77a064776aa
  - apiVersion: containers.emr.crossplane.io/v1alpha1
    kind: JobRun
    name: orders-x7k2p-b77a064776aa-req1704070800
  - apiVersion: iam.aws.crossplane.io/v1beta1
    kind: Role
    name: orders-x7k2p-b77a064776aa
  - apiVersion: containers.emr.crossplane.io/v1alpha1
    kind: JobRun
    name: orders-x7k2p-b77a064776aa-run1
  - apiVersion: containers.emr.crossplane.io/v1alpha1
    kind: JobRun
    name: orders-x7k2p-b77a064776aa-run4
  - apiVersion: s3.aws.crossplane.io/v1beta1
    kind: Bucket
    name: orders-x7k2p-b77a064776aa
  run: 4
  sparkConf:
    spark.executor.memory: 4G
  tags:
    Team: sales
  timeout: 90m
status:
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
    message: Run 4 (job 00000003standin0003) is running.
    reason: Running
    status: Unknown
    type: Succeeded
  - lastTransitionTime: '2024-01-01T00:00:00Z'
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
  - lastTransitionTime: '2024-01-01T00:00:00Z'
    reason: Available
    status: 'True'
    type: Ready
  job:
    cause: Number/4
    id: 00000003standin0003
    logs:
      driverStderr: s3://orders-x7k2p-b77a064776aa/logs/vc1/jobs/00000003standin0003/containers/spark-00000003standin0003/spark-00000003standin0003-driver/stderr.gz
      driverStdout: s3://orders-x7k2p-b77a064776aa/logs/vc1/jobs/00000003standin0003/containers/spark-00000003standin0003/spark-00000003standin0003-driver/stdout.gz
      s3: s3://orders-x7k2p-b77a064776aa/logs/vc1/jobs/00000003standin0003/
    name: orders-x7k2p-b77a064776aa-run4
    placement:
      providerConfigName: default
      region: eu-west-1
      virtualClusterId: vc1
    sequence: 3
    startedAt: '2024-01-01T03:00:00Z'
    state: RUNNING
  lastSuccessAt: '2024-01-01T00:10:00Z'
  phase: Running
  roleArn: arn:aws:iam::111122223333:role/orders-x7k2p-b77a064776aa
  runs:
  - cause: Number/1
    finishedAt: '2024-01-01T00:10:00Z'
    id: 00000003standin0001
    logs:
      driverStderr: s3://orders-x7k2p-b77a064776aa/logs/vc1/jobs/00000003standin0001/containers/spark-00000003standin0001/spark-00000003standin0001-driver/stderr.gz
      driverStdout: s3://orders-x7k2p-b77a064776aa/logs/vc1/jobs/00000003standin0001/containers/spark-00000003standin0001/spark-00000003standin0001-driver/stdout.gz
      s3: s3://orders-x7k2p-b77a064776aa/logs/vc1/jobs/00000003standin0001/
    name: orders-x7k2p-b77a064776aa-run1
    placement:
      providerConfigName: default
      region: eu-west-1
      virtualClusterId: vc1
    sequence: 1
    startedAt: '2024-01-01T00:00:00Z'
    state: COMPLETED
  - cause: Request/2024-01-01T01:00:00Z
    failureReason: TimedOut
    finishedAt: '2024-01-01T03:00:00Z'
    id: 00000003standin0002
    logs:
      driverStderr: s3://orders-x7k2p-b77a064776aa/logs/vc1/jobs/00000003standin0002/containers/spark-00000003standin0002/spark-00000003standin0002-driver/stderr.gz
      driverStdout: s3://orders-x7k2p-b77a064776aa/logs/vc1/jobs/00000003standin0002/containers/spark-00000003standin0002/spark-00000003standin0002-driver/stdout.gz
      s3: s3://orders-x7k2p-b77a064776aa/logs/vc1/jobs/00000003standin0002/
    name: orders-x7k2p-b77a064776aa-req1704070800
    placement:
      providerConfigName: default
      region: eu-west-1
      virtualClusterId: vc1
    sequence: 2
    startedAt: '2024-01-01T01:00:00Z'
    state: CANCELLED
  - cause: Number/4
    id: 00000003standin0003
    logs:
      driverStderr: s3://orders-x7k2p-b77a064776aa/logs/vc1/jobs/00000003standin0003/containers/spark-00000003standin0003/spark-00000003standin0003-driver/stderr.gz
      driverStdout: s3://orders-x7k2p-b77a064776aa/logs/vc1/jobs/00000003standin0003/containers/spark-00000003standin0003/spark-00000003standin0003-driver/stdout.gz
      s3: s3://orders-x7k2p-b77a064776aa/logs/vc1/jobs/00000003standin0003/
    name: orders-x7k2p-b77a064776aa-run4
    placement:
      providerConfigName: default
      region: eu-west-1
      virtualClusterId: vc1
    sequence: 3
    startedAt: '2024-01-01T03:00:00Z'
    state: RUNNING
  spent:
    number: 4
    request: '2024-01-01T02:00:00Z'
  virtualClusterId: vc1
---
apiVersion: s3.aws.crossplane.io/v1beta1
kind: Bucket
metadata:
  annotations:
    crossplane.io/composition-resource-name: s3-bucket
    crossplane.io/external-create-pending: '2024-01-01T00:00:00Z'
    crossplane.io/external-create-succeeded: '2024-01-01T00:00:00Z'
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
  - apiVersion: emr.crossplane.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XSparkJob
    name: orders-x7k2p
    uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
  uid: 00000000-0000-4000-8000-000000000003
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
kind: Policy
metadata:
  annotations:
    crossplane.io/composition-resource-name: policy
    crossplane.io/external-create-pending: '2024-01-01T00:00:00Z'
    crossplane.io/external-create-succeeded: '2024-01-01T00:00:00Z'
    crossplane.io/external-name: arn:aws:iam::111122223333:policy/orders-x7k2p-b77a064776aa
    emr.fn.crossplane.io/allowed: all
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
  - apiVersion: emr.crossplane.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XSparkJob
    name: orders-x7k2p
    uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
  uid: 00000000-0000-4000-8000-000000000001
spec:
  deletionPolicy: Delete
  forProvider:
    document: '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":["s3:GetObject"],"Resource":["arn:aws:s3:::orders-x7k2p-b77a064776aa/logs/*","arn:aws:s3:::sales-jobs/orders.py","arn:aws:s3:::sales-orders/*"]},{"Effect":"Allow","Action":["s3:ListBucket"],"Resource":["arn:aws:s3:::sales-orders"]},{"Effect":"Allow","Action":["s3:ListBucket"],"Resource":["arn:aws:s3:::orders-x7k2p-b77a064776aa"],"Condition":{"StringLike":{"s3:prefix":["logs/*"]}}},{"Effect":"Allow","Action":["s3:PutObject"],"Resource":["arn:aws:s3:::orders-x7k2p-b77a064776aa/logs/*"]}]}'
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
    crossplane.io/external-name: orders-x7k2p-b77a064776aa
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
  - apiVersion: emr.crossplane.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XSparkJob
    name: orders-x7k2p
    uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
  uid: 00000000-0000-4000-8000-000000000002
spec:
  deletionPolicy: Delete
  forProvider:
    assumeRolePolicyDocument: '{"Version":"2012-10-17","Statement":[{"Action":"sts:AssumeRoleWithWebIdentity","Condition":{"StringEquals":{"oidc.eks.eu-west-1.amazonaws.com/id/5A1E5:aud":"sts.amazonaws.com"},"StringLike":{"oidc.eks.eu-west-1.amazonaws.com/id/5A1E5:sub":"system:serviceaccount:sales:emr-containers-sa-*-*-111122223333-52nmflu3jxb9615l94fmzvan3dh3zn45x7i8spt"}},"Effect":"Allow","Principal":{"Federated":"arn:aws:iam::111122223333:oidc-provider/oidc.eks.eu-west-1.amazonaws.com/id/5A1E5"}}]}'
    maxSessionDuration: 3600
    path: /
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
  - apiVersion: emr.crossplane.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XSparkJob
    name: orders-x7k2p
    uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
  uid: 00000000-0000-4000-8000-000000000004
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
apiVersion: containers.emr.crossplane.io/v1alpha1
kind: JobRun
metadata:
  annotations:
    containers.emr.crossplane.io/attempt: '{"at":"2024-01-01T01:00:00Z","number":1,"generation":1,"open":true,"afterUnanswered":false}'
    containers.emr.crossplane.io/end: '{"id":"00000003standin0002","arn":"arn:aws:emr-containers:eu-west-1:111122223333:/virtualclusters/vc1/jobruns/00000003standin0002","state":"CANCELLED","createdAt":"2024-01-01T01:00:00Z","finishedAt":"2024-01-01T03:00:00Z","timedOut":true}'
    containers.emr.crossplane.io/intent: '{"account":"111122223333","region":"eu-west-1","virtualClusterId":"vc1"}'
    crossplane.io/composition-resource-name: request-1704070800
    crossplane.io/external-name: 00000003standin0002
    emr.fn.crossplane.io/ledger: '{"version":1,"sequence":2,"number":1,"request":"2024-01-01T01:00:00Z","earlier":["orders-x7k2p-b77a064776aa-run1"],"lastSuccessAt":"2024-01-01T00:10:00Z"}'
    emr.fn.crossplane.io/reads-bucket: 'false'
    emr.fn.crossplane.io/spec: 3dd9.13a7.97cc.8e59.97cc.97cc.97cc.97cc.97cc.97cc
  generateName: orders-x7k2p-
  generation: 2
  labels:
    crossplane.io/claim-name: orders
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: orders-x7k2p
  name: orders-x7k2p-b77a064776aa-req1704070800
  ownerReferences:
  - apiVersion: emr.crossplane.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XSparkJob
    name: orders-x7k2p
    uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
  uid: 00000000-0000-4000-8000-000000000006
spec:
  deletionPolicy: Delete
  forProvider:
    cancel: true
    configurationOverrides:
      monitoringConfiguration:
        s3MonitoringConfiguration:
          logUri: s3://orders-x7k2p-b77a064776aa/logs/
    executionRoleArn: arn:aws:iam::111122223333:role/orders-x7k2p-b77a064776aa
    jobDriver:
      sparkSubmitJobDriver:
        entryPoint: s3://sales-jobs/orders.py
        entryPointArguments:
        - a
        sparkSubmitParameters: --conf spark.executor.memory=4G
    region: eu-west-1
    releaseLabel: emr-7.5.0-latest
    serialGroup: orders-x7k2p-b77a064776aa
    tags:
      Team: sales
    timeout: 90m
    virtualClusterId: vc1
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:emr-containers:eu-west-1:111122223333:/virtualclusters/vc1/jobruns/00000003standin0002
    createdAt: '2024-01-01T01:00:00Z'
    finishedAt: '2024-01-01T03:00:00Z'
    id: 00000003standin0002
    state: CANCELLED
    timedOut: true
  conditions:
  - lastTransitionTime: '2024-01-01T00:00:00Z'
    message: Job 00000003standin0002 passed its timeout, and is CANCELLED.
    observedGeneration: 2
    reason: Unavailable
    status: 'False'
    type: Ready
  - lastTransitionTime: '2024-01-01T00:00:00Z'
    observedGeneration: 2
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
  requestFrozen: true
---
apiVersion: containers.emr.crossplane.io/v1alpha1
kind: JobRun
metadata:
  annotations:
    containers.emr.crossplane.io/attempt: '{"at":"2024-01-01T00:00:00Z","number":1,"generation":1,"open":true,"afterUnanswered":false}'
    containers.emr.crossplane.io/end: '{"id":"00000003standin0001","arn":"arn:aws:emr-containers:eu-west-1:111122223333:/virtualclusters/vc1/jobruns/00000003standin0001","state":"COMPLETED","createdAt":"2024-01-01T00:00:00Z","finishedAt":"2024-01-01T00:10:00Z"}'
    containers.emr.crossplane.io/intent: '{"account":"111122223333","region":"eu-west-1","virtualClusterId":"vc1"}'
    crossplane.io/composition-resource-name: run-1
    crossplane.io/external-name: 00000003standin0001
    emr.fn.crossplane.io/ledger: '{"version":1,"sequence":1,"number":1}'
    emr.fn.crossplane.io/reads-bucket: 'false'
    emr.fn.crossplane.io/spec: 3dd9.13a7.97cc.8e59.97cc.97cc.97cc.97cc.97cc.97cc
  generateName: orders-x7k2p-
  generation: 2
  labels:
    crossplane.io/claim-name: orders
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: orders-x7k2p
  name: orders-x7k2p-b77a064776aa-run1
  ownerReferences:
  - apiVersion: emr.crossplane.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XSparkJob
    name: orders-x7k2p
    uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
  uid: 00000000-0000-4000-8000-000000000005
spec:
  deletionPolicy: Delete
  forProvider:
    cancel: true
    configurationOverrides:
      monitoringConfiguration:
        s3MonitoringConfiguration:
          logUri: s3://orders-x7k2p-b77a064776aa/logs/
    executionRoleArn: arn:aws:iam::111122223333:role/orders-x7k2p-b77a064776aa
    jobDriver:
      sparkSubmitJobDriver:
        entryPoint: s3://sales-jobs/orders.py
        entryPointArguments:
        - a
        sparkSubmitParameters: --conf spark.executor.memory=4G
    region: eu-west-1
    releaseLabel: emr-7.5.0-latest
    serialGroup: orders-x7k2p-b77a064776aa
    tags:
      Team: sales
    timeout: 90m
    virtualClusterId: vc1
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:emr-containers:eu-west-1:111122223333:/virtualclusters/vc1/jobruns/00000003standin0001
    createdAt: '2024-01-01T00:00:00Z'
    finishedAt: '2024-01-01T00:10:00Z'
    id: 00000003standin0001
    state: COMPLETED
  conditions:
  - lastTransitionTime: '2024-01-01T00:00:00Z'
    message: Job 00000003standin0001 is COMPLETED.
    observedGeneration: 2
    reason: Available
    status: 'True'
    type: Ready
  - lastTransitionTime: '2024-01-01T00:00:00Z'
    observedGeneration: 2
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
  requestFrozen: true
---
apiVersion: containers.emr.crossplane.io/v1alpha1
kind: JobRun
metadata:
  annotations:
    containers.emr.crossplane.io/attempt: '{"at":"2024-01-01T03:00:00Z","number":1,"generation":1,"open":true,"afterUnanswered":false}'
    containers.emr.crossplane.io/intent: '{"account":"111122223333","region":"eu-west-1","virtualClusterId":"vc1"}'
    crossplane.io/composition-resource-name: run-4
    crossplane.io/external-name: 00000003standin0003
    emr.fn.crossplane.io/ledger: '{"version":1,"sequence":3,"number":4,"request":"2024-01-01T02:00:00Z","earlier":["orders-x7k2p-b77a064776aa-run1","orders-x7k2p-b77a064776aa-req1704070800"],"lastSuccessAt":"2024-01-01T00:10:00Z"}'
    emr.fn.crossplane.io/reads-bucket: 'false'
    emr.fn.crossplane.io/spec: 3dd9.13a7.97cc.8e59.97cc.97cc.97cc.97cc.97cc.97cc
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: orders-x7k2p-
  generation: 1
  labels:
    crossplane.io/claim-name: orders
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: orders-x7k2p
  name: orders-x7k2p-b77a064776aa-run4
  ownerReferences:
  - apiVersion: emr.crossplane.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XSparkJob
    name: orders-x7k2p
    uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
  uid: 00000000-0000-4000-8000-000000000007
spec:
  deletionPolicy: Delete
  forProvider:
    configurationOverrides:
      monitoringConfiguration:
        s3MonitoringConfiguration:
          logUri: s3://orders-x7k2p-b77a064776aa/logs/
    executionRoleArn: arn:aws:iam::111122223333:role/orders-x7k2p-b77a064776aa
    jobDriver:
      sparkSubmitJobDriver:
        entryPoint: s3://sales-jobs/orders.py
        entryPointArguments:
        - a
        sparkSubmitParameters: --conf spark.executor.memory=4G
    region: eu-west-1
    releaseLabel: emr-7.5.0-latest
    serialGroup: orders-x7k2p-b77a064776aa
    tags:
      Team: sales
    timeout: 90m
    virtualClusterId: vc1
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:emr-containers:eu-west-1:111122223333:/virtualclusters/vc1/jobruns/00000003standin0003
    createdAt: '2024-01-01T03:00:00Z'
    id: 00000003standin0003
    state: RUNNING
  conditions:
  - lastTransitionTime: '2024-01-01T00:00:00Z'
    message: Job 00000003standin0003 is RUNNING.
    observedGeneration: 1
    reason: Available
    status: 'True'
    type: Ready
  - lastTransitionTime: '2024-01-01T00:00:00Z'
    observedGeneration: 1
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
  requestFrozen: true
