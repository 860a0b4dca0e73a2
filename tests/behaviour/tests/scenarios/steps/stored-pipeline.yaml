# A composite of three named steps, in the middle of a backfill, with a success that waits for `load`.
# Clusters hold such objects for ever, so this file is never edited or regenerated. A new format gets
# a new file beside it.
---
apiVersion: acme.io/v1
kind: XDataPipeline
metadata:
  creationTimestamp: '2024-01-01T00:00:00Z'
  generation: 10
  name: orders-x7k2p
  uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
spec:
  compositionRef:
    name: places-5
  extract:
    args:
    - $(date)
    backfill:
      from: '2023-12-01'
      id: 1
      to: '2023-12-02'
    entryPoint: s3://sales-jobs/orders.py
    logs:
      enabled: false
    roleRef:
      name: shared
    run: 1
    schedule:
      cron: 0 2 * * *
  load:
    args:
    - $(date)
    entryPoint: s3://sales-jobs/orders.py
    logs:
      enabled: false
    roleRef:
      name: shared
  resourceRefs:
  - apiVersion: containers.emr.crossplane.io/v1alpha1
    kind: JobRun
    name: orders-x7k2p-extract-b77a064776aa-bf93543bc818a
  - apiVersion: containers.emr.crossplane.io/v1alpha1
    kind: JobRun
    name: orders-x7k2p-extract-b77a064776aa-run1
  - apiVersion: containers.emr.crossplane.io/v1alpha1
    kind: JobRun
    name: orders-x7k2p-extract-b77a064776aa-t1704074400
  - apiVersion: containers.emr.crossplane.io/v1alpha1
    kind: JobRun
    name: orders-x7k2p-load-b77a064776aa-bf93543bc818a
  - apiVersion: containers.emr.crossplane.io/v1alpha1
    kind: JobRun
    name: orders-x7k2p-load-b77a064776aa-t1704074400
  - apiVersion: iam.aws.crossplane.io/v1beta1
    kind: RolePolicyAttachment
    name: orders-x7k2p-shared-b77a064776aa-policy
  - apiVersion: iam.aws.crossplane.io/v1beta1
    kind: Policy
    name: orders-x7k2p-shared-b77a064776aa
  - apiVersion: iam.aws.crossplane.io/v1beta1
    kind: Role
    name: orders-x7k2p-shared-b77a064776aa
  shared:
    access:
      read:
      - s3://sales-jobs/
  team: sales
status:
  conditions:
  - lastTransitionTime: '2024-01-01T00:00:00Z'
    reason: NoFindings
    status: 'True'
    type: SharedValid
  - lastTransitionTime: '2024-01-01T00:00:00Z'
    reason: Provisioned
    status: 'True'
    type: SharedProvisioned
  - lastTransitionTime: '2024-01-01T00:00:00Z'
    reason: NoFindings
    status: 'True'
    type: ExtractValid
  - lastTransitionTime: '2024-01-01T00:00:00Z'
    reason: Provisioned
    status: 'True'
    type: ExtractProvisioned
  - lastTransitionTime: '2024-01-01T00:00:00Z'
    message: Run 1 (job 00000003standin0005) completed. The backfill's next date waits for `load`.
    reason: Completed
    status: 'True'
    type: ExtractSucceeded
  - lastTransitionTime: '2024-01-01T00:00:00Z'
    reason: NoFindings
    status: 'True'
    type: LoadValid
  - lastTransitionTime: '2024-01-01T00:00:00Z'
    reason: Provisioned
    status: 'True'
    type: LoadProvisioned
  - lastTransitionTime: '2024-01-01T00:00:00Z'
    message: Run 1 starts when backfill 1's run for 2023-12-01T02:00:00Z has ended.
    reason: Queued
    status: Unknown
    type: LoadSucceeded
  - lastTransitionTime: '2024-01-01T00:00:00Z'
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
  - lastTransitionTime: '2024-01-01T00:00:00Z'
    reason: Creating
    status: 'False'
    type: Ready
  extract:
    announced:
      schedule: b92ea5e337f3
      tick: '2024-01-02T02:00:00Z'
      uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
    backfill:
      cron: 0 2 * * *
      from: '2023-12-01'
      id: 1
      next: '2023-12-02T02:00:00Z'
      succeeded: 1
      timeZone: UTC
      to: '2023-12-02'
      total: 2
    hadSchedule: true
    job:
      cause: Number/1
      finishedAt: '2024-01-01T02:00:04Z'
      id: 00000003standin0005
      name: orders-x7k2p-extract-b77a064776aa-run1
      placement:
        providerConfigName: default
        region: eu-west-1
        virtualClusterId: vc1
      sequence: 3
      startedAt: '2024-01-01T02:00:03Z'
      state: COMPLETED
      time: '2024-01-01T02:00:00Z'
    lastSuccessAt: '2024-01-01T02:00:04Z'
    namespace: sales
    nextRunAt: '2024-01-02T02:00:00Z'
    phase: Succeeded
    roleArn: arn:aws:iam::111122223333:role/orders-x7k2p-shared-b77a064776aa
    runs:
    - cause: Tick/2024-01-01T02:00:00Z
      finishedAt: '2024-01-01T02:00:01Z'
      id: 00000003standin0001
      name: orders-x7k2p-extract-b77a064776aa-t1704074400
      placement:
        providerConfigName: default
        region: eu-west-1
        virtualClusterId: vc1
      sequence: 1
      startedAt: '2024-01-01T02:00:00Z'
      state: COMPLETED
      time: '2024-01-01T02:00:00Z'
    - cause: Backfill/1/2023-12-01T02:00:00Z
      finishedAt: '2024-01-01T02:00:03Z'
      id: 00000003standin0003
      name: orders-x7k2p-extract-b77a064776aa-bf93543bc818a
      placement:
        providerConfigName: default
        region: eu-west-1
        virtualClusterId: vc1
      sequence: 2
      startedAt: '2024-01-01T02:00:02Z'
      state: COMPLETED
      time: '2023-12-01T02:00:00Z'
    - cause: Number/1
      finishedAt: '2024-01-01T02:00:04Z'
      id: 00000003standin0005
      name: orders-x7k2p-extract-b77a064776aa-run1
      placement:
        providerConfigName: default
        region: eu-west-1
        virtualClusterId: vc1
      sequence: 3
      startedAt: '2024-01-01T02:00:03Z'
      state: COMPLETED
      time: '2024-01-01T02:00:00Z'
    spent:
      number: 1
      ticks:
      - from: '2024-01-01T02:00:00Z'
        to: '2024-01-01T02:00:00Z'
    virtualClusterId: vc1
  load:
    after:
      backfill:
        id: 1
        tick: '2023-12-01T02:00:00Z'
      next: Number/1
      since: '2024-01-01T00:00:00Z'
      steps:
      - extract
    job:
      cause: Backfill/1/2023-12-01T02:00:00Z
      id: 00000003standin0004
      name: orders-x7k2p-load-b77a064776aa-bf93543bc818a
      placement:
        providerConfigName: default
        region: eu-west-1
        virtualClusterId: vc1
      sequence: 2
      startedAt: '2024-01-01T02:00:03Z'
      state: RUNNING
      time: '2023-12-01T02:00:00Z'
    lastSuccessAt: '2024-01-01T02:00:02Z'
    namespace: sales
    phase: Running
    roleArn: arn:aws:iam::111122223333:role/orders-x7k2p-shared-b77a064776aa
    runs:
    - cause: Tick/2024-01-01T02:00:00Z
      finishedAt: '2024-01-01T02:00:02Z'
      id: 00000003standin0002
      name: orders-x7k2p-load-b77a064776aa-t1704074400
      placement:
        providerConfigName: default
        region: eu-west-1
        virtualClusterId: vc1
      sequence: 1
      startedAt: '2024-01-01T02:00:01Z'
      state: COMPLETED
      time: '2024-01-01T02:00:00Z'
    - cause: Backfill/1/2023-12-01T02:00:00Z
      id: 00000003standin0004
      name: orders-x7k2p-load-b77a064776aa-bf93543bc818a
      placement:
        providerConfigName: default
        region: eu-west-1
        virtualClusterId: vc1
      sequence: 2
      startedAt: '2024-01-01T02:00:03Z'
      state: RUNNING
      time: '2023-12-01T02:00:00Z'
    spent:
      backfill:
        id: 1
        tick: '2023-12-01T02:00:00Z'
      ticks:
      - from: '2024-01-01T02:00:00Z'
        to: '2024-01-01T02:00:00Z'
    virtualClusterId: vc1
  shared:
    appliedGeneration: 10
    namespace: sales
    roleArn: arn:aws:iam::111122223333:role/orders-x7k2p-shared-b77a064776aa
    roleName: orders-x7k2p-shared-b77a064776aa
    virtualClusterId: vc1
---
apiVersion: containers.emr.crossplane.io/v1alpha1
kind: JobRun
metadata:
  annotations:
    containers.emr.crossplane.io/attempt: '{"at":"2024-01-01T02:00:02Z","number":1,"generation":1,"open":true,"afterUnanswered":false}'
    containers.emr.crossplane.io/end: '{"id":"00000003standin0003","arn":"arn:aws:emr-containers:eu-west-1:111122223333:/virtualclusters/vc1/jobruns/00000003standin0003","state":"COMPLETED","createdAt":"2024-01-01T02:00:02Z","finishedAt":"2024-01-01T02:00:03Z"}'
    containers.emr.crossplane.io/intent: '{"account":"111122223333","region":"eu-west-1","virtualClusterId":"vc1"}'
    crossplane.io/composition-resource-name: extract/backfill-1-1701396000
    crossplane.io/external-name: 00000003standin0003
    emr.fn.crossplane.io/backfill: '{"version":1,"id":1,"from":"2023-12-01","to":"2023-12-02","cron":"0 2 * * *","timeZone":"UTC","total":2,"succeeded":1,"next":"2023-12-02T02:00:00Z"}'
    emr.fn.crossplane.io/ledger: '{"version":1,"sequence":2,"ticks":[{"from":"2024-01-01T02:00:00Z","to":"2024-01-01T02:00:00Z"}],"time":"2023-12-01T02:00:00Z","earlier":["orders-x7k2p-extract-b77a064776aa-t1704074400"],"lastSuccessAt":"2024-01-01T02:00:01Z"}'
    emr.fn.crossplane.io/namespace: sales
    emr.fn.crossplane.io/reads-bucket: 'false'
    emr.fn.crossplane.io/scheduled: 'true'
    emr.fn.crossplane.io/spec: 3dd9.39cd.97cc.97cc.97cc.97cc.97cc.9a8b.8773.97cc
  generateName: orders-x7k2p-
  generation: 2
  labels:
    crossplane.io/composite: orders-x7k2p
  name: orders-x7k2p-extract-b77a064776aa-bf93543bc818a
  ownerReferences:
  - apiVersion: acme.io/v1
    blockOwnerDeletion: true
    controller: true
    kind: XDataPipeline
    name: orders-x7k2p
    uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
  uid: 00000000-0000-4000-8000-000000000006
spec:
  deletionPolicy: Delete
  forProvider:
    cancel: true
    executionRoleArn: arn:aws:iam::111122223333:role/orders-x7k2p-shared-b77a064776aa
    jobDriver:
      sparkSubmitJobDriver:
        entryPoint: s3://sales-jobs/orders.py
        entryPointArguments:
        - '2023-12-01'
    region: eu-west-1
    releaseLabel: emr-7.5.0-latest
    serialGroup: orders-x7k2p-extract-b77a064776aa
    virtualClusterId: vc1
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:emr-containers:eu-west-1:111122223333:/virtualclusters/vc1/jobruns/00000003standin0003
    createdAt: '2024-01-01T02:00:02Z'
    finishedAt: '2024-01-01T02:00:03Z'
    id: 00000003standin0003
    state: COMPLETED
  conditions:
  - lastTransitionTime: '2024-01-01T00:00:00Z'
    message: Job 00000003standin0003 is COMPLETED.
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
    containers.emr.crossplane.io/attempt: '{"at":"2024-01-01T02:00:03Z","number":1,"generation":1,"open":true,"afterUnanswered":false}'
    containers.emr.crossplane.io/end: '{"id":"00000003standin0005","arn":"arn:aws:emr-containers:eu-west-1:111122223333:/virtualclusters/vc1/jobruns/00000003standin0005","state":"COMPLETED","createdAt":"2024-01-01T02:00:03Z","finishedAt":"2024-01-01T02:00:04Z"}'
    containers.emr.crossplane.io/intent: '{"account":"111122223333","region":"eu-west-1","virtualClusterId":"vc1"}'
    crossplane.io/composition-resource-name: extract/run-1
    crossplane.io/external-name: 00000003standin0005
    emr.fn.crossplane.io/backfill: '{"version":1,"id":1,"from":"2023-12-01","to":"2023-12-02","cron":"0 2 * * *","timeZone":"UTC","total":2,"succeeded":1,"next":"2023-12-02T02:00:00Z"}'
    emr.fn.crossplane.io/ledger: '{"version":1,"sequence":3,"number":1,"ticks":[{"from":"2024-01-01T02:00:00Z","to":"2024-01-01T02:00:00Z"}],"time":"2024-01-01T02:00:00Z","earlier":["orders-x7k2p-extract-b77a064776aa-t1704074400","orders-x7k2p-extract-b77a064776aa-bf93543bc818a"],"lastSuccessAt":"2024-01-01T02:00:03Z"}'
    emr.fn.crossplane.io/namespace: sales
    emr.fn.crossplane.io/reads-bucket: 'false'
    emr.fn.crossplane.io/scheduled: 'true'
    emr.fn.crossplane.io/spec: 3dd9.39cd.97cc.97cc.97cc.97cc.97cc.9a8b.8773.97cc
  generateName: orders-x7k2p-
  generation: 2
  labels:
    crossplane.io/composite: orders-x7k2p
  name: orders-x7k2p-extract-b77a064776aa-run1
  ownerReferences:
  - apiVersion: acme.io/v1
    blockOwnerDeletion: true
    controller: true
    kind: XDataPipeline
    name: orders-x7k2p
    uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
  uid: 00000000-0000-4000-8000-000000000008
spec:
  deletionPolicy: Delete
  forProvider:
    cancel: true
    executionRoleArn: arn:aws:iam::111122223333:role/orders-x7k2p-shared-b77a064776aa
    jobDriver:
      sparkSubmitJobDriver:
        entryPoint: s3://sales-jobs/orders.py
        entryPointArguments:
        - '2024-01-01'
    region: eu-west-1
    releaseLabel: emr-7.5.0-latest
    serialGroup: orders-x7k2p-extract-b77a064776aa
    virtualClusterId: vc1
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:emr-containers:eu-west-1:111122223333:/virtualclusters/vc1/jobruns/00000003standin0005
    createdAt: '2024-01-01T02:00:03Z'
    finishedAt: '2024-01-01T02:00:04Z'
    id: 00000003standin0005
    state: COMPLETED
  conditions:
  - lastTransitionTime: '2024-01-01T00:00:00Z'
    message: Job 00000003standin0005 is COMPLETED.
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
    containers.emr.crossplane.io/attempt: '{"at":"2024-01-01T02:00:00Z","number":1,"generation":1,"open":true,"afterUnanswered":false}'
    containers.emr.crossplane.io/end: '{"id":"00000003standin0001","arn":"arn:aws:emr-containers:eu-west-1:111122223333:/virtualclusters/vc1/jobruns/00000003standin0001","state":"COMPLETED","createdAt":"2024-01-01T02:00:00Z","finishedAt":"2024-01-01T02:00:01Z"}'
    containers.emr.crossplane.io/intent: '{"account":"111122223333","region":"eu-west-1","virtualClusterId":"vc1"}'
    crossplane.io/composition-resource-name: extract/tick-1704074400
    crossplane.io/external-name: 00000003standin0001
    emr.fn.crossplane.io/backfill: '{"version":1,"id":1,"from":"2023-12-01","to":"2023-12-02","cron":"0 2 * * *","timeZone":"UTC","total":2,"succeeded":0,"next":"2023-12-01T02:00:00Z"}'
    emr.fn.crossplane.io/ledger: '{"version":1,"sequence":1,"ticks":[{"from":"2024-01-01T02:00:00Z","to":"2024-01-01T02:00:00Z"}],"time":"2024-01-01T02:00:00Z"}'
    emr.fn.crossplane.io/namespace: sales
    emr.fn.crossplane.io/reads-bucket: 'false'
    emr.fn.crossplane.io/scheduled: 'true'
    emr.fn.crossplane.io/spec: 3dd9.39cd.97cc.97cc.97cc.97cc.97cc.9a8b.8773.97cc
  generateName: orders-x7k2p-
  generation: 2
  labels:
    crossplane.io/composite: orders-x7k2p
  name: orders-x7k2p-extract-b77a064776aa-t1704074400
  ownerReferences:
  - apiVersion: acme.io/v1
    blockOwnerDeletion: true
    controller: true
    kind: XDataPipeline
    name: orders-x7k2p
    uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
  uid: 00000000-0000-4000-8000-000000000004
spec:
  deletionPolicy: Delete
  forProvider:
    cancel: true
    executionRoleArn: arn:aws:iam::111122223333:role/orders-x7k2p-shared-b77a064776aa
    jobDriver:
      sparkSubmitJobDriver:
        entryPoint: s3://sales-jobs/orders.py
        entryPointArguments:
        - '2024-01-01'
    region: eu-west-1
    releaseLabel: emr-7.5.0-latest
    serialGroup: orders-x7k2p-extract-b77a064776aa
    virtualClusterId: vc1
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:emr-containers:eu-west-1:111122223333:/virtualclusters/vc1/jobruns/00000003standin0001
    createdAt: '2024-01-01T02:00:00Z'
    finishedAt: '2024-01-01T02:00:01Z'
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
    containers.emr.crossplane.io/attempt: '{"at":"2024-01-01T02:00:03Z","number":1,"generation":1,"open":true,"afterUnanswered":false}'
    containers.emr.crossplane.io/intent: '{"account":"111122223333","region":"eu-west-1","virtualClusterId":"vc1"}'
    crossplane.io/composition-resource-name: load/backfill-1-1701396000
    crossplane.io/external-name: 00000003standin0004
    emr.fn.crossplane.io/after: '{"version":1,"steps":["extract"],"since":"2024-01-01T00:00:00Z","spent":{"ticks":[{"from":"2024-01-01T02:00:00Z","to":"2024-01-01T02:00:00Z"}],"backfill":{"id":1,"tick":"2023-12-01T02:00:00Z"}}}'
    emr.fn.crossplane.io/ledger: '{"version":1,"sequence":2,"ticks":[{"from":"2024-01-01T02:00:00Z","to":"2024-01-01T02:00:00Z"}],"backfill":{"id":1,"tick":"2023-12-01T02:00:00Z"},"time":"2023-12-01T02:00:00Z","earlier":["orders-x7k2p-load-b77a064776aa-t1704074400"],"lastSuccessAt":"2024-01-01T02:00:02Z"}'
    emr.fn.crossplane.io/namespace: sales
    emr.fn.crossplane.io/reads-bucket: 'false'
    emr.fn.crossplane.io/spec: 3dd9.39cd.97cc.97cc.97cc.97cc.97cc.9a8b.8773.97cc
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: orders-x7k2p-
  generation: 1
  labels:
    crossplane.io/composite: orders-x7k2p
  name: orders-x7k2p-load-b77a064776aa-bf93543bc818a
  ownerReferences:
  - apiVersion: acme.io/v1
    blockOwnerDeletion: true
    controller: true
    kind: XDataPipeline
    name: orders-x7k2p
    uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
  uid: 00000000-0000-4000-8000-000000000007
spec:
  deletionPolicy: Delete
  forProvider:
    executionRoleArn: arn:aws:iam::111122223333:role/orders-x7k2p-shared-b77a064776aa
    jobDriver:
      sparkSubmitJobDriver:
        entryPoint: s3://sales-jobs/orders.py
        entryPointArguments:
        - '2023-12-01'
    region: eu-west-1
    releaseLabel: emr-7.5.0-latest
    serialGroup: orders-x7k2p-load-b77a064776aa
    virtualClusterId: vc1
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:emr-containers:eu-west-1:111122223333:/virtualclusters/vc1/jobruns/00000003standin0004
    createdAt: '2024-01-01T02:00:03Z'
    id: 00000003standin0004
    state: RUNNING
  conditions:
  - lastTransitionTime: '2024-01-01T00:00:00Z'
    message: Job 00000003standin0004 is RUNNING.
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
---
apiVersion: containers.emr.crossplane.io/v1alpha1
kind: JobRun
metadata:
  annotations:
    containers.emr.crossplane.io/attempt: '{"at":"2024-01-01T02:00:01Z","number":1,"generation":1,"open":true,"afterUnanswered":false}'
    containers.emr.crossplane.io/end: '{"id":"00000003standin0002","arn":"arn:aws:emr-containers:eu-west-1:111122223333:/virtualclusters/vc1/jobruns/00000003standin0002","state":"COMPLETED","createdAt":"2024-01-01T02:00:01Z","finishedAt":"2024-01-01T02:00:02Z"}'
    containers.emr.crossplane.io/intent: '{"account":"111122223333","region":"eu-west-1","virtualClusterId":"vc1"}'
    crossplane.io/composition-resource-name: load/tick-1704074400
    crossplane.io/external-name: 00000003standin0002
    emr.fn.crossplane.io/after: '{"version":1,"steps":["extract"],"since":"2024-01-01T00:00:00Z","spent":{"ticks":[{"from":"2024-01-01T02:00:00Z","to":"2024-01-01T02:00:00Z"}]}}'
    emr.fn.crossplane.io/ledger: '{"version":1,"sequence":1,"ticks":[{"from":"2024-01-01T02:00:00Z","to":"2024-01-01T02:00:00Z"}],"time":"2024-01-01T02:00:00Z"}'
    emr.fn.crossplane.io/namespace: sales
    emr.fn.crossplane.io/reads-bucket: 'false'
    emr.fn.crossplane.io/spec: 3dd9.39cd.97cc.97cc.97cc.97cc.97cc.9a8b.8773.97cc
  generateName: orders-x7k2p-
  generation: 2
  labels:
    crossplane.io/composite: orders-x7k2p
  name: orders-x7k2p-load-b77a064776aa-t1704074400
  ownerReferences:
  - apiVersion: acme.io/v1
    blockOwnerDeletion: true
    controller: true
    kind: XDataPipeline
    name: orders-x7k2p
    uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
  uid: 00000000-0000-4000-8000-000000000005
spec:
  deletionPolicy: Delete
  forProvider:
    cancel: true
    executionRoleArn: arn:aws:iam::111122223333:role/orders-x7k2p-shared-b77a064776aa
    jobDriver:
      sparkSubmitJobDriver:
        entryPoint: s3://sales-jobs/orders.py
        entryPointArguments:
        - '2024-01-01'
    region: eu-west-1
    releaseLabel: emr-7.5.0-latest
    serialGroup: orders-x7k2p-load-b77a064776aa
    virtualClusterId: vc1
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:emr-containers:eu-west-1:111122223333:/virtualclusters/vc1/jobruns/00000003standin0002
    createdAt: '2024-01-01T02:00:01Z'
    finishedAt: '2024-01-01T02:00:02Z'
    id: 00000003standin0002
    state: COMPLETED
  conditions:
  - lastTransitionTime: '2024-01-01T00:00:00Z'
    message: Job 00000003standin0002 is COMPLETED.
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
apiVersion: iam.aws.crossplane.io/v1beta1
kind: Policy
metadata:
  annotations:
    crossplane.io/composition-resource-name: shared/policy
    crossplane.io/external-create-pending: '2024-01-01T00:00:00Z'
    crossplane.io/external-create-succeeded: '2024-01-01T00:00:00Z'
    crossplane.io/external-name: arn:aws:iam::111122223333:policy/orders-x7k2p-shared-b77a064776aa
    emr.fn.crossplane.io/allowed: all
    emr.fn.crossplane.io/namespace: sales
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: orders-x7k2p-
  generation: 1
  labels:
    crossplane.io/composite: orders-x7k2p
  name: orders-x7k2p-shared-b77a064776aa
  ownerReferences:
  - apiVersion: acme.io/v1
    blockOwnerDeletion: true
    controller: true
    kind: XDataPipeline
    name: orders-x7k2p
    uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
  uid: 00000000-0000-4000-8000-000000000001
spec:
  deletionPolicy: Delete
  forProvider:
    document: '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":["s3:GetObject"],"Resource":["arn:aws:s3:::sales-jobs/*"]},{"Effect":"Allow","Action":["s3:ListBucket"],"Resource":["arn:aws:s3:::sales-jobs"]}]}'
    name: orders-x7k2p-shared-b77a064776aa
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:iam::111122223333:policy/orders-x7k2p-shared-b77a064776aa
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
    crossplane.io/composition-resource-name: shared/role
    crossplane.io/external-create-pending: '2024-01-01T00:00:00Z'
    crossplane.io/external-create-succeeded: '2024-01-01T00:00:00Z'
    crossplane.io/external-name: orders-x7k2p-shared-b77a064776aa
    emr.fn.crossplane.io/namespace: sales
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: orders-x7k2p-
  generation: 2
  labels:
    crossplane.io/composite: orders-x7k2p
  name: orders-x7k2p-shared-b77a064776aa
  ownerReferences:
  - apiVersion: acme.io/v1
    blockOwnerDeletion: true
    controller: true
    kind: XDataPipeline
    name: orders-x7k2p
    uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
  uid: 00000000-0000-4000-8000-000000000002
spec:
  deletionPolicy: Delete
  forProvider:
    assumeRolePolicyDocument: '{"Version":"2012-10-17","Statement":[{"Action":"sts:AssumeRoleWithWebIdentity","Condition":{"StringEquals":{"oidc.eks.eu-west-1.amazonaws.com/id/5A1E5:aud":"sts.amazonaws.com"},"StringLike":{"oidc.eks.eu-west-1.amazonaws.com/id/5A1E5:sub":"system:serviceaccount:sales:emr-containers-sa-*-*-111122223333-2rzw0qeyve19at984dcuz99g0xe0f3x21lm1kx42j4n48q42u9"}},"Effect":"Allow","Principal":{"Federated":"arn:aws:iam::111122223333:oidc-provider/oidc.eks.eu-west-1.amazonaws.com/id/5A1E5"}}]}'
    maxSessionDuration: 3600
    path: /
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:iam::111122223333:role/orders-x7k2p-shared-b77a064776aa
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
    crossplane.io/composition-resource-name: shared/attachment-policy
    crossplane.io/external-create-pending: '2024-01-01T00:00:00Z'
    crossplane.io/external-create-succeeded: '2024-01-01T00:00:00Z'
    crossplane.io/external-name: orders-x7k2p-shared-b77a064776aa-policy
    emr.fn.crossplane.io/namespace: sales
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: orders-x7k2p-
  generation: 1
  labels:
    crossplane.io/composite: orders-x7k2p
  name: orders-x7k2p-shared-b77a064776aa-policy
  ownerReferences:
  - apiVersion: acme.io/v1
    blockOwnerDeletion: true
    controller: true
    kind: XDataPipeline
    name: orders-x7k2p
    uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
  uid: 00000000-0000-4000-8000-000000000003
spec:
  deletionPolicy: Delete
  forProvider:
    policyArn: arn:aws:iam::111122223333:policy/orders-x7k2p-shared-b77a064776aa
    roleName: orders-x7k2p-shared-b77a064776aa
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    attachedPolicyArn: arn:aws:iam::111122223333:policy/orders-x7k2p-shared-b77a064776aa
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
