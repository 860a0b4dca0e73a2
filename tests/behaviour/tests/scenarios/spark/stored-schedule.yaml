# A SparkJob with a schedule, in the middle of a backfill, whose last run waits for its restart. Clusters
# hold such objects for ever, so this file is never edited or regenerated. A new format gets a new file.
---
apiVersion: emr.crossplane.io/v1alpha1
kind: XSparkJob
metadata:
  creationTimestamp: "2024-01-01T00:00:00Z"
  generation: 8
  labels:
    crossplane.io/claim-name: orders
    crossplane.io/claim-namespace: sales
  name: orders-x7k2p
  uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
spec:
  args:
  - $(date)
  backfill:
    from: "2023-12-01"
    id: 2
    to: "2023-12-03"
  backoffLimit: 1
  claimRef:
    name: orders
    namespace: sales
  entryPoint: s3://sales-jobs/orders.py
  resourceRefs:
  - apiVersion: iam.aws.crossplane.io/v1beta1
    kind: RolePolicyAttachment
    name: orders-x7k2p-b77a064776aa-policy
  - apiVersion: containers.emr.crossplane.io/v1alpha1
    kind: JobRun
    name: orders-x7k2p-b77a064776aa-bfe1bdfc2d75d
  - apiVersion: containers.emr.crossplane.io/v1alpha1
    kind: JobRun
    name: orders-x7k2p-b77a064776aa-bfde766908b34
  - apiVersion: iam.aws.crossplane.io/v1beta1
    kind: Policy
    name: orders-x7k2p-b77a064776aa
  - apiVersion: containers.emr.crossplane.io/v1alpha1
    kind: JobRun
    name: orders-x7k2p-b77a064776aa-re63a941b343b
  - apiVersion: iam.aws.crossplane.io/v1beta1
    kind: Role
    name: orders-x7k2p-b77a064776aa
  - apiVersion: s3.aws.crossplane.io/v1beta1
    kind: Bucket
    name: orders-x7k2p-b77a064776aa
  - apiVersion: containers.emr.crossplane.io/v1alpha1
    kind: JobRun
    name: orders-x7k2p-b77a064776aa-t1704070800
  restartPolicy: OnFailure
  schedule:
    cron: 0 2 * * *
    startingDeadline: 6h
    timeZone: Europe/Berlin
status:
  announced:
    schedule: 0be812f1b237
    tick: "2024-01-02T01:00:00Z"
    uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
  backfill:
    cron: 0 2 * * *
    failed:
    - "2023-12-01"
    from: "2023-12-01"
    id: 2
    next: "2023-12-02T01:00:00Z"
    succeeded: 0
    timeZone: Europe/Berlin
    to: "2023-12-03"
    total: 3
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
    message: "Backfill 2's run for 2023-12-02T02:00:00+01:00 (job 00000003standin0004) failed: USER_ERROR: The driver failed. The driver's log is `s3://orders-x7k2p-b77a064776aa/logs/vc1/jobs/00000003standin0004/containers/spark-00000003standin0004/spark-00000003standin0004-driver/stderr.gz`, with `stdout.gz` beside it; if the driver never started, look under `s3://orders-x7k2p-b77a064776aa/logs/vc1/jobs/00000003standin0004/`. It restarts at 2024-01-01T04:00:30Z."
    reason: Failed
    status: "False"
    type: Succeeded
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Creating
    status: "False"
    type: Ready
  hadSchedule: true
  job:
    cause: Backfill/2/2023-12-02T01:00:00Z
    failureReason: USER_ERROR
    finishedAt: "2024-01-01T03:59:30Z"
    id: 00000003standin0004
    logs:
      driverStderr: s3://orders-x7k2p-b77a064776aa/logs/vc1/jobs/00000003standin0004/containers/spark-00000003standin0004/spark-00000003standin0004-driver/stderr.gz
      driverStdout: s3://orders-x7k2p-b77a064776aa/logs/vc1/jobs/00000003standin0004/containers/spark-00000003standin0004/spark-00000003standin0004-driver/stdout.gz
      s3: s3://orders-x7k2p-b77a064776aa/logs/vc1/jobs/00000003standin0004/
    name: orders-x7k2p-b77a064776aa-bfde766908b34
    placement:
      providerConfigName: default
      region: eu-west-1
      virtualClusterId: vc1
    restart:
      backoffLimit: 1
      policy: OnFailure
      waitMinutes: 1
    sequence: 4
    startedAt: "2024-01-01T02:00:00Z"
    state: FAILED
    stateDetails: The driver failed
    time: "2023-12-02T02:00:00+01:00"
  lastSuccessAt: "2024-01-01T02:00:00Z"
  nextRunAt: "2024-01-01T04:00:30Z"
  phase: Failed
  roleArn: arn:aws:iam::111122223333:role/orders-x7k2p-b77a064776aa
  runs:
  - cause: Backfill/2/2023-12-01T01:00:00Z
    failureReason: USER_ERROR
    finishedAt: "2024-01-01T00:00:00Z"
    id: 00000003standin0001
    logs:
      driverStderr: s3://orders-x7k2p-b77a064776aa/logs/vc1/jobs/00000003standin0001/containers/spark-00000003standin0001/spark-00000003standin0001-driver/stderr.gz
      driverStdout: s3://orders-x7k2p-b77a064776aa/logs/vc1/jobs/00000003standin0001/containers/spark-00000003standin0001/spark-00000003standin0001-driver/stdout.gz
      s3: s3://orders-x7k2p-b77a064776aa/logs/vc1/jobs/00000003standin0001/
    name: orders-x7k2p-b77a064776aa-bfe1bdfc2d75d
    placement:
      providerConfigName: default
      region: eu-west-1
      virtualClusterId: vc1
    sequence: 1
    startedAt: "2024-01-01T00:00:00Z"
    state: FAILED
    stateDetails: The driver failed
    time: "2023-12-01T02:00:00+01:00"
  - cause: Restart/1/Backfill/2/2023-12-01T01:00:00Z
    failureReason: USER_ERROR
    finishedAt: "2024-01-01T01:00:00Z"
    id: 00000003standin0002
    logs:
      driverStderr: s3://orders-x7k2p-b77a064776aa/logs/vc1/jobs/00000003standin0002/containers/spark-00000003standin0002/spark-00000003standin0002-driver/stderr.gz
      driverStdout: s3://orders-x7k2p-b77a064776aa/logs/vc1/jobs/00000003standin0002/containers/spark-00000003standin0002/spark-00000003standin0002-driver/stdout.gz
      s3: s3://orders-x7k2p-b77a064776aa/logs/vc1/jobs/00000003standin0002/
    name: orders-x7k2p-b77a064776aa-re63a941b343b
    placement:
      providerConfigName: default
      region: eu-west-1
      virtualClusterId: vc1
    restart:
      backoffLimit: 1
      policy: OnFailure
      waitMinutes: 2
    sequence: 2
    startedAt: "2024-01-01T00:10:00Z"
    state: FAILED
    stateDetails: The driver failed
    time: "2023-12-01T02:00:00+01:00"
  - cause: Tick/2024-01-01T01:00:00Z
    finishedAt: "2024-01-01T02:00:00Z"
    id: 00000003standin0003
    logs:
      driverStderr: s3://orders-x7k2p-b77a064776aa/logs/vc1/jobs/00000003standin0003/containers/spark-00000003standin0003/spark-00000003standin0003-driver/stderr.gz
      driverStdout: s3://orders-x7k2p-b77a064776aa/logs/vc1/jobs/00000003standin0003/containers/spark-00000003standin0003/spark-00000003standin0003-driver/stdout.gz
      s3: s3://orders-x7k2p-b77a064776aa/logs/vc1/jobs/00000003standin0003/
    name: orders-x7k2p-b77a064776aa-t1704070800
    placement:
      providerConfigName: default
      region: eu-west-1
      virtualClusterId: vc1
    restart:
      backoffLimit: 1
      policy: OnFailure
      waitMinutes: 1
    sequence: 3
    startedAt: "2024-01-01T01:00:00Z"
    state: COMPLETED
    time: "2024-01-01T02:00:00+01:00"
  - cause: Backfill/2/2023-12-02T01:00:00Z
    failureReason: USER_ERROR
    finishedAt: "2024-01-01T03:59:30Z"
    id: 00000003standin0004
    logs:
      driverStderr: s3://orders-x7k2p-b77a064776aa/logs/vc1/jobs/00000003standin0004/containers/spark-00000003standin0004/spark-00000003standin0004-driver/stderr.gz
      driverStdout: s3://orders-x7k2p-b77a064776aa/logs/vc1/jobs/00000003standin0004/containers/spark-00000003standin0004/spark-00000003standin0004-driver/stdout.gz
      s3: s3://orders-x7k2p-b77a064776aa/logs/vc1/jobs/00000003standin0004/
    name: orders-x7k2p-b77a064776aa-bfde766908b34
    placement:
      providerConfigName: default
      region: eu-west-1
      virtualClusterId: vc1
    restart:
      backoffLimit: 1
      policy: OnFailure
      waitMinutes: 1
    sequence: 4
    startedAt: "2024-01-01T02:00:00Z"
    state: FAILED
    stateDetails: The driver failed
    time: "2023-12-02T02:00:00+01:00"
  spent:
    ticks:
    - from: "2024-01-01T01:00:00Z"
      to: "2024-01-01T01:00:00Z"
  virtualClusterId: vc1
---
apiVersion: s3.aws.crossplane.io/v1beta1
kind: Bucket
metadata:
  annotations:
    crossplane.io/composition-resource-name: s3-bucket
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: orders-x7k2p-b77a064776aa
    emr.fn.crossplane.io/scheduled: "true"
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
  managementPolicies:
  - "*"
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
    emr.fn.crossplane.io/allowed: all
    emr.fn.crossplane.io/scheduled: "true"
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
    document: '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":["s3:GetObject"],"Resource":["arn:aws:s3:::orders-x7k2p-b77a064776aa/logs/*","arn:aws:s3:::sales-jobs/orders.py"]},{"Effect":"Allow","Action":["s3:ListBucket"],"Resource":["arn:aws:s3:::orders-x7k2p-b77a064776aa"],"Condition":{"StringLike":{"s3:prefix":["logs/*"]}}},{"Effect":"Allow","Action":["s3:PutObject"],"Resource":["arn:aws:s3:::orders-x7k2p-b77a064776aa/logs/*"]}]}'
    name: orders-x7k2p-b77a064776aa
  managementPolicies:
  - "*"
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
    emr.fn.crossplane.io/scheduled: "true"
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
  managementPolicies:
  - "*"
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
apiVersion: containers.emr.crossplane.io/v1alpha1
kind: JobRun
metadata:
  annotations:
    containers.emr.crossplane.io/attempt: '{"at":"2024-01-01T02:00:00Z","number":1,"generation":1,"open":true,"afterUnanswered":false}'
    containers.emr.crossplane.io/end: '{"id":"00000003standin0004","arn":"arn:aws:emr-containers:eu-west-1:111122223333:/virtualclusters/vc1/jobruns/00000003standin0004","state":"FAILED","failureReason":"USER_ERROR","stateDetails":"The driver failed","createdAt":"2024-01-01T02:00:00Z","finishedAt":"2024-01-01T03:59:30Z"}'
    containers.emr.crossplane.io/intent: '{"account":"111122223333","region":"eu-west-1","virtualClusterId":"vc1"}'
    crossplane.io/composition-resource-name: backfill-2-1701478800
    crossplane.io/external-name: 00000003standin0004
    emr.fn.crossplane.io/backfill: '{"version":1,"id":2,"from":"2023-12-01","to":"2023-12-03","cron":"0 2 * * *","timeZone":"Europe/Berlin","total":3,"succeeded":0,"failed":["2023-12-01"],"next":"2023-12-02T01:00:00Z"}'
    emr.fn.crossplane.io/ledger: '{"version":1,"sequence":4,"ticks":[{"from":"2024-01-01T01:00:00Z","to":"2024-01-01T01:00:00Z"}],"time":"2023-12-02T02:00:00+01:00","earlier":["orders-x7k2p-b77a064776aa-bfe1bdfc2d75d","orders-x7k2p-b77a064776aa-re63a941b343b","orders-x7k2p-b77a064776aa-t1704070800"]}'
    emr.fn.crossplane.io/reads-bucket: "false"
    emr.fn.crossplane.io/restart: '{"version":1,"policy":"OnFailure","backoffLimit":1,"waitMinutes":1}'
    emr.fn.crossplane.io/scheduled: "true"
    emr.fn.crossplane.io/spec: 3dd9.39cd.97cc.97cc.97cc.97cc.97cc.97cc.97cc.97cc
  generateName: orders-x7k2p-
  generation: 2
  labels:
    crossplane.io/claim-name: orders
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: orders-x7k2p
  name: orders-x7k2p-b77a064776aa-bfde766908b34
  ownerReferences:
  - apiVersion: emr.crossplane.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XSparkJob
    name: orders-x7k2p
    uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
  uid: 00000000-0000-4000-8000-000000000008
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
        - "2023-12-02"
    region: eu-west-1
    releaseLabel: emr-7.5.0-latest
    serialGroup: orders-x7k2p-b77a064776aa
    virtualClusterId: vc1
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:emr-containers:eu-west-1:111122223333:/virtualclusters/vc1/jobruns/00000003standin0004
    createdAt: "2024-01-01T02:00:00Z"
    failureReason: USER_ERROR
    finishedAt: "2024-01-01T03:59:30Z"
    id: 00000003standin0004
    state: FAILED
    stateDetails: The driver failed
  conditions:
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    message: Job 00000003standin0004 is FAILED, with the reason USER_ERROR.
    observedGeneration: 2
    reason: Unavailable
    status: "False"
    type: Ready
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    observedGeneration: 2
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  requestFrozen: true
---
apiVersion: containers.emr.crossplane.io/v1alpha1
kind: JobRun
metadata:
  annotations:
    containers.emr.crossplane.io/attempt: '{"at":"2024-01-01T00:00:00Z","number":1,"generation":1,"open":true,"afterUnanswered":false}'
    containers.emr.crossplane.io/end: '{"id":"00000003standin0001","arn":"arn:aws:emr-containers:eu-west-1:111122223333:/virtualclusters/vc1/jobruns/00000003standin0001","state":"FAILED","failureReason":"USER_ERROR","stateDetails":"The driver failed","createdAt":"2024-01-01T00:00:00Z","finishedAt":"2024-01-01T00:00:00Z"}'
    containers.emr.crossplane.io/intent: '{"account":"111122223333","region":"eu-west-1","virtualClusterId":"vc1"}'
    crossplane.io/composition-resource-name: backfill-2-1701392400
    crossplane.io/external-name: 00000003standin0001
    emr.fn.crossplane.io/backfill: '{"version":1,"id":2,"from":"2023-12-01","to":"2023-12-03","cron":"0 2 * * *","timeZone":"Europe/Berlin","total":3,"succeeded":0,"next":"2023-12-01T01:00:00Z"}'
    emr.fn.crossplane.io/ledger: '{"version":1,"sequence":1,"time":"2023-12-01T02:00:00+01:00"}'
    emr.fn.crossplane.io/reads-bucket: "false"
    emr.fn.crossplane.io/restart: '{"version":1,"policy":"Never","backoffLimit":0,"waitMinutes":0}'
    emr.fn.crossplane.io/scheduled: "true"
    emr.fn.crossplane.io/spec: 3dd9.39cd.97cc.97cc.97cc.97cc.97cc.97cc.97cc.97cc
  generateName: orders-x7k2p-
  generation: 2
  labels:
    crossplane.io/claim-name: orders
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: orders-x7k2p
  name: orders-x7k2p-b77a064776aa-bfe1bdfc2d75d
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
        - "2023-12-01"
    region: eu-west-1
    releaseLabel: emr-7.5.0-latest
    serialGroup: orders-x7k2p-b77a064776aa
    virtualClusterId: vc1
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:emr-containers:eu-west-1:111122223333:/virtualclusters/vc1/jobruns/00000003standin0001
    createdAt: "2024-01-01T00:00:00Z"
    failureReason: USER_ERROR
    finishedAt: "2024-01-01T00:00:00Z"
    id: 00000003standin0001
    state: FAILED
    stateDetails: The driver failed
  conditions:
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    message: Job 00000003standin0001 is FAILED, with the reason USER_ERROR.
    observedGeneration: 2
    reason: Unavailable
    status: "False"
    type: Ready
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    observedGeneration: 2
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  requestFrozen: true
---
apiVersion: iam.aws.crossplane.io/v1beta1
kind: RolePolicyAttachment
metadata:
  annotations:
    crossplane.io/composition-resource-name: attachment-policy
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: orders-x7k2p-b77a064776aa-policy
    emr.fn.crossplane.io/scheduled: "true"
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
  - "*"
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
apiVersion: containers.emr.crossplane.io/v1alpha1
kind: JobRun
metadata:
  annotations:
    containers.emr.crossplane.io/attempt: '{"at":"2024-01-01T00:10:00Z","number":1,"generation":1,"open":true,"afterUnanswered":false}'
    containers.emr.crossplane.io/end: '{"id":"00000003standin0002","arn":"arn:aws:emr-containers:eu-west-1:111122223333:/virtualclusters/vc1/jobruns/00000003standin0002","state":"FAILED","failureReason":"USER_ERROR","stateDetails":"The driver failed","createdAt":"2024-01-01T00:10:00Z","finishedAt":"2024-01-01T01:00:00Z"}'
    containers.emr.crossplane.io/intent: '{"account":"111122223333","region":"eu-west-1","virtualClusterId":"vc1"}'
    crossplane.io/composition-resource-name: restart-1-backfill-2-1701392400
    crossplane.io/external-name: 00000003standin0002
    emr.fn.crossplane.io/backfill: '{"version":1,"id":2,"from":"2023-12-01","to":"2023-12-03","cron":"0 2 * * *","timeZone":"Europe/Berlin","total":3,"succeeded":0,"failed":["2023-12-01"],"next":"2023-12-02T01:00:00Z"}'
    emr.fn.crossplane.io/ledger: '{"version":1,"sequence":2,"time":"2023-12-01T02:00:00+01:00","earlier":["orders-x7k2p-b77a064776aa-bfe1bdfc2d75d"]}'
    emr.fn.crossplane.io/reads-bucket: "false"
    emr.fn.crossplane.io/restart: '{"version":1,"policy":"OnFailure","backoffLimit":1,"waitMinutes":2}'
    emr.fn.crossplane.io/scheduled: "true"
    emr.fn.crossplane.io/spec: 3dd9.39cd.97cc.97cc.97cc.97cc.97cc.97cc.97cc.97cc
  generateName: orders-x7k2p-
  generation: 2
  labels:
    crossplane.io/claim-name: orders
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: orders-x7k2p
  name: orders-x7k2p-b77a064776aa-re63a941b343b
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
        - "2023-12-01"
    region: eu-west-1
    releaseLabel: emr-7.5.0-latest
    serialGroup: orders-x7k2p-b77a064776aa
    virtualClusterId: vc1
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:emr-containers:eu-west-1:111122223333:/virtualclusters/vc1/jobruns/00000003standin0002
    createdAt: "2024-01-01T00:10:00Z"
    failureReason: USER_ERROR
    finishedAt: "2024-01-01T01:00:00Z"
    id: 00000003standin0002
    state: FAILED
    stateDetails: The driver failed
  conditions:
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    message: Job 00000003standin0002 is FAILED, with the reason USER_ERROR.
    observedGeneration: 2
    reason: Unavailable
    status: "False"
    type: Ready
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    observedGeneration: 2
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  requestFrozen: true
---
apiVersion: containers.emr.crossplane.io/v1alpha1
kind: JobRun
metadata:
  annotations:
    containers.emr.crossplane.io/attempt: '{"at":"2024-01-01T01:00:00Z","number":1,"generation":1,"open":true,"afterUnanswered":false}'
    containers.emr.crossplane.io/end: '{"id":"00000003standin0003","arn":"arn:aws:emr-containers:eu-west-1:111122223333:/virtualclusters/vc1/jobruns/00000003standin0003","state":"COMPLETED","createdAt":"2024-01-01T01:00:00Z","finishedAt":"2024-01-01T02:00:00Z"}'
    containers.emr.crossplane.io/intent: '{"account":"111122223333","region":"eu-west-1","virtualClusterId":"vc1"}'
    crossplane.io/composition-resource-name: tick-1704070800
    crossplane.io/external-name: 00000003standin0003
    emr.fn.crossplane.io/backfill: '{"version":1,"id":2,"from":"2023-12-01","to":"2023-12-03","cron":"0 2 * * *","timeZone":"Europe/Berlin","total":3,"succeeded":0,"failed":["2023-12-01"],"next":"2023-12-02T01:00:00Z"}'
    emr.fn.crossplane.io/ledger: '{"version":1,"sequence":3,"ticks":[{"from":"2024-01-01T01:00:00Z","to":"2024-01-01T01:00:00Z"}],"time":"2024-01-01T02:00:00+01:00","earlier":["orders-x7k2p-b77a064776aa-bfe1bdfc2d75d","orders-x7k2p-b77a064776aa-re63a941b343b"]}'
    emr.fn.crossplane.io/reads-bucket: "false"
    emr.fn.crossplane.io/restart: '{"version":1,"policy":"OnFailure","backoffLimit":1,"waitMinutes":1}'
    emr.fn.crossplane.io/scheduled: "true"
    emr.fn.crossplane.io/spec: 3dd9.39cd.97cc.97cc.97cc.97cc.97cc.97cc.97cc.97cc
  generateName: orders-x7k2p-
  generation: 2
  labels:
    crossplane.io/claim-name: orders
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: orders-x7k2p
  name: orders-x7k2p-b77a064776aa-t1704070800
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
        - "2024-01-01"
    region: eu-west-1
    releaseLabel: emr-7.5.0-latest
    serialGroup: orders-x7k2p-b77a064776aa
    virtualClusterId: vc1
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:emr-containers:eu-west-1:111122223333:/virtualclusters/vc1/jobruns/00000003standin0003
    createdAt: "2024-01-01T01:00:00Z"
    finishedAt: "2024-01-01T02:00:00Z"
    id: 00000003standin0003
    state: COMPLETED
  conditions:
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    message: Job 00000003standin0003 is COMPLETED.
    observedGeneration: 2
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    observedGeneration: 2
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  requestFrozen: true
