# A composite and its resources, with runs under provider-emr. Clusters hold such objects for ever,
# so this file is never edited or regenerated. A new format gets a new file beside it.
---
apiVersion: awsblueprints.io/v1alpha1
kind: XEMRContainer
metadata:
  generation: 12
  name: orders-x7k2p
  uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
spec:
  awsAccountID: "111122223333"
  claimRef:
    name: orders
    namespace: sales
  eksOIDC: oidc.eks.eu-west-1.amazonaws.com/id/5A1E5
  jobParams:
    configurationOverrides:
      applicationConfiguration:
      - classification: spark-defaults
        properties:
          spark.driver.extraJavaOptions: ""
          spark.executor.memory: 4G
      - classification: spark-env
        configurations:
        - classification: export
          properties:
            DAY: monday
      monitoringConfiguration:
        cloudWatchMonitoringConfiguration:
          logGroupName: /emr/sales
          logStreamNamePrefix: orders
        s3MonitoringConfiguration:
          logUri: s3://acme-logs/orders/
    maxAttempts: 2
    release: emr-7.5.0-latest
    run: 4
    sparkEntryPoint: s3://acme-code/orders.py
    sparkSubmitParameters: --verbose
    virtualClusterId: vc1
  resourceConfig:
    region: eu-west-1
    tags:
    - key: Team
      value: sales
  resourceRefs:
  - apiVersion: iam.aws.crossplane.io/v1beta1
    kind: RolePolicyAttachment
    name: orders-x7k2p-b77a064776aa-policy
  - apiVersion: containers.emr.crossplane.io/v1alpha1
    kind: JobRun
    name: orders-x7k2p-b77a064776aa-run3
  - apiVersion: containers.emr.crossplane.io/v1alpha1
    kind: JobRun
    name: orders-x7k2p-b77a064776aa-run4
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
    message: Run 4 (job 00000003standin0004) is running.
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
    logs:
      cloudWatchGroup: /emr/sales
      cloudWatchStream: orders/vc1/jobs/00000003standin0004/containers/spark-00000003standin0004/spark-00000003standin0004-driver/stdout
      driverStderr: s3://acme-logs/orders/vc1/jobs/00000003standin0004/containers/spark-00000003standin0004/spark-00000003standin0004-driver/stderr.gz
      driverStdout: s3://acme-logs/orders/vc1/jobs/00000003standin0004/containers/spark-00000003standin0004/spark-00000003standin0004-driver/stdout.gz
      s3: s3://acme-logs/orders/vc1/jobs/00000003standin0004/
    run: 4
    state: RUNNING
  outputUri: s3://orders-x7k2p-b77a064776aa/job_output
  phase: Running
  readPolicyArn: arn:aws:iam::111122223333:policy/orders-x7k2p-b77a064776aa
  roleArn: arn:aws:iam::111122223333:role/orders-x7k2p-b77a064776aa
  roleName: orders-x7k2p-b77a064776aa
  runs:
  - failureReason: USER_ERROR
    id: 00000003standin0001
    logs:
      cloudWatchGroup: /emr/sales
      cloudWatchStream: orders/vc1/jobs/00000003standin0001/containers/spark-00000003standin0001/spark-00000003standin0001-driver/stdout
      driverStderr: s3://acme-logs/orders/vc1/jobs/00000003standin0001/containers/spark-00000003standin0001/spark-00000003standin0001-driver/stderr.gz
      driverStdout: s3://acme-logs/orders/vc1/jobs/00000003standin0001/containers/spark-00000003standin0001/spark-00000003standin0001-driver/stdout.gz
      s3: s3://acme-logs/orders/vc1/jobs/00000003standin0001/
    run: 1
    state: FAILED
    stateDetails: The driver failed
  - id: 00000003standin0002
    logs:
      cloudWatchGroup: /emr/sales
      cloudWatchStream: orders/vc1/jobs/00000003standin0002/containers/spark-00000003standin0002/spark-00000003standin0002-driver/stdout
      driverStderr: s3://acme-logs/orders/vc1/jobs/00000003standin0002/containers/spark-00000003standin0002/spark-00000003standin0002-driver/stderr.gz
      driverStdout: s3://acme-logs/orders/vc1/jobs/00000003standin0002/containers/spark-00000003standin0002/spark-00000003standin0002-driver/stdout.gz
      s3: s3://acme-logs/orders/vc1/jobs/00000003standin0002/
    run: 2
    state: LOST
  - id: 00000003standin0003
    logs:
      cloudWatchGroup: /emr/sales
      cloudWatchStream: orders/vc1/jobs/00000003standin0003/containers/spark-00000003standin0003/spark-00000003standin0003-driver/stdout
      driverStderr: s3://acme-logs/orders/vc1/jobs/00000003standin0003/containers/spark-00000003standin0003/spark-00000003standin0003-driver/stderr.gz
      driverStdout: s3://acme-logs/orders/vc1/jobs/00000003standin0003/containers/spark-00000003standin0003/spark-00000003standin0003-driver/stdout.gz
      s3: s3://acme-logs/orders/vc1/jobs/00000003standin0003/
    run: 3
    state: COMPLETED
  - id: 00000003standin0004
    logs:
      cloudWatchGroup: /emr/sales
      cloudWatchStream: orders/vc1/jobs/00000003standin0004/containers/spark-00000003standin0004/spark-00000003standin0004-driver/stdout
      driverStderr: s3://acme-logs/orders/vc1/jobs/00000003standin0004/containers/spark-00000003standin0004/spark-00000003standin0004-driver/stderr.gz
      driverStdout: s3://acme-logs/orders/vc1/jobs/00000003standin0004/containers/spark-00000003standin0004/spark-00000003standin0004-driver/stdout.gz
      s3: s3://acme-logs/orders/vc1/jobs/00000003standin0004/
    run: 4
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
  uid: 00000000-0000-4000-8000-000000000001
spec:
  deletionPolicy: Delete
  forProvider:
    document: '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":["logs:CreateLogGroup","logs:CreateLogStream","logs:DescribeLogStreams"],"Resource":["arn:aws:logs:eu-west-1:111122223333:log-group:/emr/sales","arn:aws:logs:eu-west-1:111122223333:log-group:/emr/sales:*"]},{"Effect":"Allow","Action":["logs:DescribeLogGroups"],"Resource":["*"]},{"Effect":"Allow","Action":["logs:PutLogEvents"],"Resource":["arn:aws:logs:eu-west-1:111122223333:log-group:/emr/sales:log-stream:orders/*"]},{"Effect":"Allow","Action":["s3:AbortMultipartUpload","s3:DeleteObject","s3:ListMultipartUploadParts","s3:PutObject"],"Resource":["arn:aws:s3:::orders-x7k2p-b77a064776aa/*"]},{"Effect":"Allow","Action":["s3:GetObject"],"Resource":["arn:aws:s3:::acme-code/*","arn:aws:s3:::acme-logs/orders/*","arn:aws:s3:::orders-x7k2p-b77a064776aa/*"]},{"Effect":"Allow","Action":["s3:ListBucket"],"Resource":["arn:aws:s3:::acme-code","arn:aws:s3:::orders-x7k2p-b77a064776aa"]},{"Effect":"Allow","Action":["s3:ListBucket"],"Resource":["arn:aws:s3:::acme-logs"],"Condition":{"StringLike":{"s3:prefix":["orders/*"]}}},{"Effect":"Allow","Action":["s3:ListBucketMultipartUploads"],"Resource":["arn:aws:s3:::orders-x7k2p-b77a064776aa"]},{"Effect":"Allow","Action":["s3:PutObject"],"Resource":["arn:aws:s3:::acme-logs/orders/*"]}]}'
    name: orders-x7k2p-b77a064776aa
    tags:
    - key: Team
      value: sales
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
    emr.fn.crossplane.io/runs: '{"version":1,"runs":[{"run":1,"id":"00000003standin0001","state":"FAILED","failureReason":"USER_ERROR","stateDetails":"The driver failed","logs":{"s3":"s3://acme-logs/orders/vc1/jobs/00000003standin0001/","driverStdout":"s3://acme-logs/orders/vc1/jobs/00000003standin0001/containers/spark-00000003standin0001/spark-00000003standin0001-driver/stdout.gz","driverStderr":"s3://acme-logs/orders/vc1/jobs/00000003standin0001/containers/spark-00000003standin0001/spark-00000003standin0001-driver/stderr.gz","cloudWatchGroup":"/emr/sales","cloudWatchStream":"orders/vc1/jobs/00000003standin0001/containers/spark-00000003standin0001/spark-00000003standin0001-driver/stdout"},"fingerprint":"84cc.bb9a.db3c.1ec8.02ae.1249.02dd.913d","outputUri":"s3://orders-x7k2p-b77a064776aa/job_output"},{"run":2,"id":"00000003standin0002","state":"LOST","logs":{"s3":"s3://acme-logs/orders/vc1/jobs/00000003standin0002/","driverStdout":"s3://acme-logs/orders/vc1/jobs/00000003standin0002/containers/spark-00000003standin0002/spark-00000003standin0002-driver/stdout.gz","driverStderr":"s3://acme-logs/orders/vc1/jobs/00000003standin0002/containers/spark-00000003standin0002/spark-00000003standin0002-driver/stderr.gz","cloudWatchGroup":"/emr/sales","cloudWatchStream":"orders/vc1/jobs/00000003standin0002/containers/spark-00000003standin0002/spark-00000003standin0002-driver/stdout"},"fingerprint":"84cc.bb9a.db3c.1ec8.02ae.1249.02dd.913d","outputUri":"s3://orders-x7k2p-b77a064776aa/job_output"},{"run":3,"id":"00000003standin0003","state":"COMPLETED","logs":{"s3":"s3://acme-logs/orders/vc1/jobs/00000003standin0003/","driverStdout":"s3://acme-logs/orders/vc1/jobs/00000003standin0003/containers/spark-00000003standin0003/spark-00000003standin0003-driver/stdout.gz","driverStderr":"s3://acme-logs/orders/vc1/jobs/00000003standin0003/containers/spark-00000003standin0003/spark-00000003standin0003-driver/stderr.gz","cloudWatchGroup":"/emr/sales","cloudWatchStream":"orders/vc1/jobs/00000003standin0003/containers/spark-00000003standin0003/spark-00000003standin0003-driver/stdout"},"fingerprint":"84cc.bb9a.db3c.1ec8.02ae.1249.02dd.913d","outputUri":"s3://orders-x7k2p-b77a064776aa/job_output"},{"run":4,"id":"00000003standin0004","state":"RUNNING","logs":{"s3":"s3://acme-logs/orders/vc1/jobs/00000003standin0004/","driverStdout":"s3://acme-logs/orders/vc1/jobs/00000003standin0004/containers/spark-00000003standin0004/spark-00000003standin0004-driver/stdout.gz","driverStderr":"s3://acme-logs/orders/vc1/jobs/00000003standin0004/containers/spark-00000003standin0004/spark-00000003standin0004-driver/stderr.gz","cloudWatchGroup":"/emr/sales","cloudWatchStream":"orders/vc1/jobs/00000003standin0004/containers/spark-00000003standin0004/spark-00000003standin0004-driver/stdout"},"fingerprint":"84cc.bb9a.db3c.1ec8.02ae.1249.02dd.913d","outputUri":"s3://orders-x7k2p-b77a064776aa/job_output"}]}'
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
    containers.emr.crossplane.io/attempt: '{"at":"2024-01-01T00:00:30Z","number":1,"generation":1,"open":true,"afterUnanswered":false}'
    containers.emr.crossplane.io/end: '{"id":"00000003standin0003","arn":"arn:aws:emr-containers:eu-west-1:111122223333:/virtualclusters/vc1/jobruns/00000003standin0003","state":"COMPLETED"}'
    containers.emr.crossplane.io/intent: '{"account":"111122223333","region":"eu-west-1","virtualClusterId":"vc1"}'
    crossplane.io/composition-resource-name: job-run-3
    crossplane.io/external-name: 00000003standin0003
    emr.fn.crossplane.io/output: s3://orders-x7k2p-b77a064776aa/
    emr.fn.crossplane.io/output-uri: s3://orders-x7k2p-b77a064776aa/job_output
    emr.fn.crossplane.io/reads-bucket: "true"
  generateName: orders-x7k2p-
  generation: 2
  labels:
    crossplane.io/claim-name: orders
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: orders-x7k2p
  name: orders-x7k2p-b77a064776aa-run3
  ownerReferences:
  - apiVersion: awsblueprints.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XEMRContainer
    name: orders-x7k2p
    uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
  uid: 00000000-0000-4000-8000-000000000007
spec:
  deletionPolicy: Delete
  forProvider:
    cancel: true
    configurationOverrides:
      applicationConfiguration:
      - classification: spark-defaults
        properties:
          spark.executor.memory: 4G
      - classification: spark-env
        configurations:
        - classification: export
          properties:
            DAY: monday
      monitoringConfiguration:
        cloudWatchMonitoringConfiguration:
          logGroupName: /emr/sales
          logStreamNamePrefix: orders
        s3MonitoringConfiguration:
          logUri: s3://acme-logs/orders/
    executionRoleArn: arn:aws:iam::111122223333:role/orders-x7k2p-b77a064776aa
    jobDriver:
      sparkSubmitJobDriver:
        entryPoint: s3://acme-code/orders.py
        entryPointArguments:
        - s3://orders-x7k2p-b77a064776aa/job_output
        sparkSubmitParameters: --conf spark.driver.extraJavaOptions= --verbose
    region: eu-west-1
    releaseLabel: emr-7.5.0-latest
    retryPolicyConfiguration:
      maxAttempts: 2
    serialGroup: orders-x7k2p-b77a064776aa
    tags:
      Team: sales
    virtualClusterId: vc1
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:emr-containers:eu-west-1:111122223333:/virtualclusters/vc1/jobruns/00000003standin0003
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
---
apiVersion: containers.emr.crossplane.io/v1alpha1
kind: JobRun
metadata:
  annotations:
    containers.emr.crossplane.io/attempt: '{"at":"2024-01-01T00:00:30Z","number":1,"generation":1,"open":true,"afterUnanswered":false}'
    containers.emr.crossplane.io/intent: '{"account":"111122223333","region":"eu-west-1","virtualClusterId":"vc1"}'
    crossplane.io/composition-resource-name: job-run-4
    crossplane.io/external-name: 00000003standin0004
    emr.fn.crossplane.io/output: s3://orders-x7k2p-b77a064776aa/
    emr.fn.crossplane.io/output-uri: s3://orders-x7k2p-b77a064776aa/job_output
    emr.fn.crossplane.io/reads-bucket: "true"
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
  - apiVersion: awsblueprints.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XEMRContainer
    name: orders-x7k2p
    uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
  uid: 00000000-0000-4000-8000-000000000008
spec:
  deletionPolicy: Delete
  forProvider:
    configurationOverrides:
      applicationConfiguration:
      - classification: spark-defaults
        properties:
          spark.executor.memory: 4G
      - classification: spark-env
        configurations:
        - classification: export
          properties:
            DAY: monday
      monitoringConfiguration:
        cloudWatchMonitoringConfiguration:
          logGroupName: /emr/sales
          logStreamNamePrefix: orders
        s3MonitoringConfiguration:
          logUri: s3://acme-logs/orders/
    executionRoleArn: arn:aws:iam::111122223333:role/orders-x7k2p-b77a064776aa
    jobDriver:
      sparkSubmitJobDriver:
        entryPoint: s3://acme-code/orders.py
        entryPointArguments:
        - s3://orders-x7k2p-b77a064776aa/job_output
        sparkSubmitParameters: --conf spark.driver.extraJavaOptions= --verbose
    region: eu-west-1
    releaseLabel: emr-7.5.0-latest
    retryPolicyConfiguration:
      maxAttempts: 2
    serialGroup: orders-x7k2p-b77a064776aa
    tags:
      Team: sales
    virtualClusterId: vc1
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:emr-containers:eu-west-1:111122223333:/virtualclusters/vc1/jobruns/00000003standin0004
    id: 00000003standin0004
    state: RUNNING
  conditions:
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    message: Job 00000003standin0004 is RUNNING.
    observedGeneration: 1
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    observedGeneration: 1
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  requestFrozen: true
