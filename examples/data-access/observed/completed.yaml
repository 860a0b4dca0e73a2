# Generated from claim.yaml and settings.yaml by `make generate`.
apiVersion: iam.aws.crossplane.io/v1beta1
kind: RolePolicyAttachment
metadata:
  annotations:
    crossplane.io/composition-resource-name: attachment-policy
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: daily-revenue-c6102f795603-policy
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    crossplane.io/claim-name: daily-revenue
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: daily-revenue
  name: daily-revenue-c6102f795603-policy
spec:
  deletionPolicy: Delete
  forProvider:
    policyArn: arn:aws:iam::111122223333:policy/daily-revenue-c6102f795603
    roleName: daily-revenue-c6102f795603
  managementPolicies:
  - "*"
  providerConfigRef:
    name: default
status:
  atProvider:
    attachedPolicyArn: arn:aws:iam::111122223333:policy/daily-revenue-c6102f795603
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
    containers.emr.crossplane.io/attempt: '{"at":"2024-01-01T00:00:00Z","number":1,"generation":1,"open":true,"afterUnanswered":false}'
    containers.emr.crossplane.io/end: '{"id":"00000003standin0001","arn":"arn:aws:emr-containers:eu-west-1:111122223333:/virtualclusters/p8d2f6h0j4l7n1s5u9w3a6c0e/jobruns/00000003standin0001","state":"COMPLETED","createdAt":"2024-01-01T00:00:00Z","finishedAt":"2024-01-01T00:00:00Z"}'
    containers.emr.crossplane.io/intent: '{"account":"111122223333","region":"eu-west-1","virtualClusterId":"p8d2f6h0j4l7n1s5u9w3a6c0e"}'
    crossplane.io/composition-resource-name: job-run
    crossplane.io/external-name: 00000003standin0001
    emr.fn.crossplane.io/output: s3://sales-marts/revenue/
    emr.fn.crossplane.io/output-uri: s3://sales-marts/revenue/
    emr.fn.crossplane.io/reads-bucket: "false"
  generation: 1
  labels:
    crossplane.io/claim-name: daily-revenue
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: daily-revenue
  name: daily-revenue-c6102f795603-run1
spec:
  deletionPolicy: Delete
  forProvider:
    executionRoleArn: arn:aws:iam::111122223333:role/daily-revenue-c6102f795603
    jobDriver:
      sparkSubmitJobDriver:
        entryPoint: s3://sales-jobs/revenue/main.py
        entryPointArguments:
        - s3://sales-marts/revenue/
        sparkSubmitParameters: --py-files s3://sales-jobs/revenue/lib.zip
    region: eu-west-1
    releaseLabel: emr-7.14.0-latest
    serialGroup: daily-revenue-c6102f795603
    virtualClusterId: p8d2f6h0j4l7n1s5u9w3a6c0e
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:emr-containers:eu-west-1:111122223333:/virtualclusters/p8d2f6h0j4l7n1s5u9w3a6c0e/jobruns/00000003standin0001
    createdAt: "2024-01-01T00:00:00Z"
    finishedAt: "2024-01-01T00:00:00Z"
    id: 00000003standin0001
    state: COMPLETED
  conditions:
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    message: Job 00000003standin0001 is COMPLETED.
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
---
apiVersion: iam.aws.crossplane.io/v1beta1
kind: Policy
metadata:
  annotations:
    crossplane.io/composition-resource-name: policy
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: arn:aws:iam::111122223333:policy/daily-revenue-c6102f795603
    emr.fn.crossplane.io/allowed: all
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    crossplane.io/claim-name: daily-revenue
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: daily-revenue
  name: daily-revenue-c6102f795603
spec:
  deletionPolicy: Delete
  forProvider:
    document: '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":["glue:BatchCreatePartition","glue:BatchDeletePartition","glue:BatchUpdatePartition","glue:CreatePartition","glue:CreateTable","glue:DeletePartition","glue:DeleteTable","glue:UpdatePartition","glue:UpdateTable"],"Resource":["arn:aws:glue:eu-west-1:111122223333:catalog","arn:aws:glue:eu-west-1:111122223333:database/revenue","arn:aws:glue:eu-west-1:111122223333:table/revenue/*"]},{"Effect":"Allow","Action":["glue:BatchGetPartition","glue:GetDatabase","glue:GetDatabases","glue:GetPartition","glue:GetPartitions","glue:GetTable","glue:GetTables","glue:GetUserDefinedFunction","glue:GetUserDefinedFunctions"],"Resource":["arn:aws:glue:eu-west-1:111122223333:catalog","arn:aws:glue:eu-west-1:111122223333:database/orders","arn:aws:glue:eu-west-1:111122223333:database/revenue","arn:aws:glue:eu-west-1:111122223333:table/orders/*","arn:aws:glue:eu-west-1:111122223333:table/revenue/*","arn:aws:glue:eu-west-1:111122223333:userDefinedFunction/orders/*","arn:aws:glue:eu-west-1:111122223333:userDefinedFunction/revenue/*"]},{"Effect":"Allow","Action":["glue:GetDatabase"],"Resource":["arn:aws:glue:eu-west-1:111122223333:database/avro","arn:aws:glue:eu-west-1:111122223333:database/binaryfile","arn:aws:glue:eu-west-1:111122223333:database/csv","arn:aws:glue:eu-west-1:111122223333:database/default","arn:aws:glue:eu-west-1:111122223333:database/delta","arn:aws:glue:eu-west-1:111122223333:database/global_temp","arn:aws:glue:eu-west-1:111122223333:database/json","arn:aws:glue:eu-west-1:111122223333:database/orc","arn:aws:glue:eu-west-1:111122223333:database/parquet","arn:aws:glue:eu-west-1:111122223333:database/text"]},{"Effect":"Allow","Action":["kms:Decrypt"],"Resource":["arn:aws:kms:eu-west-1:111122223333:key/7d3f1c52-8a64-4b09-9e27-c5a0f6b1d843"]},{"Effect":"Allow","Action":["kms:GenerateDataKey"],"Resource":["arn:aws:kms:eu-west-1:111122223333:key/7d3f1c52-8a64-4b09-9e27-c5a0f6b1d843"]},{"Effect":"Allow","Action":["s3:AbortMultipartUpload","s3:DeleteObject","s3:ListMultipartUploadParts","s3:PutObject"],"Resource":["arn:aws:s3:::sales-marts/revenue/*","arn:aws:s3:::sales-marts/revenue_$folder$"]},{"Effect":"Allow","Action":["s3:GetObject"],"Resource":["arn:aws:s3:::finance-rates/daily","arn:aws:s3:::finance-rates/daily/*","arn:aws:s3:::finance-rates/daily_$folder$","arn:aws:s3:::sales-jobs/revenue/lib.zip","arn:aws:s3:::sales-jobs/revenue/main.py","arn:aws:s3:::sales-marts/revenue","arn:aws:s3:::sales-marts/revenue/*","arn:aws:s3:::sales-marts/revenue_$folder$","arn:aws:s3:::sales-orders/2026","arn:aws:s3:::sales-orders/2026/*","arn:aws:s3:::sales-orders/2026_$folder$","arn:aws:s3:::sales-refunds/*"]},{"Effect":"Allow","Action":["s3:ListBucket"],"Resource":["arn:aws:s3:::sales-refunds"]},{"Effect":"Allow","Action":["s3:ListBucket"],"Resource":["arn:aws:s3:::finance-rates"],"Condition":{"StringLike":{"s3:prefix":["daily","daily/*","daily_$folder$"]}}},{"Effect":"Allow","Action":["s3:ListBucket"],"Resource":["arn:aws:s3:::sales-marts"],"Condition":{"StringLike":{"s3:prefix":["revenue","revenue/*","revenue_$folder$"]}}},{"Effect":"Allow","Action":["s3:ListBucket"],"Resource":["arn:aws:s3:::sales-orders"],"Condition":{"StringLike":{"s3:prefix":["2026","2026/*","2026_$folder$"]}}},{"Effect":"Allow","Action":["s3:ListBucketMultipartUploads"],"Resource":["arn:aws:s3:::sales-marts"]}]}'
    name: daily-revenue-c6102f795603
  managementPolicies:
  - "*"
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:iam::111122223333:policy/daily-revenue-c6102f795603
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
    crossplane.io/external-name: daily-revenue-c6102f795603
    emr.fn.crossplane.io/runs: '{"version":1,"runs":[{"run":1,"id":"00000003standin0001","state":"RUNNING","fingerprint":"84cc.bb9a.916e.dae0.26d3.2249.8a42.e4f6","outputUri":"s3://sales-marts/revenue/"}]}'
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 2
  labels:
    crossplane.io/claim-name: daily-revenue
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: daily-revenue
  name: daily-revenue-c6102f795603
spec:
  deletionPolicy: Delete
  forProvider:
    assumeRolePolicyDocument: '{"Version":"2012-10-17","Statement":[{"Action":"sts:AssumeRoleWithWebIdentity","Condition":{"StringEquals":{"oidc.eks.eu-west-1.amazonaws.com/id/5C1D0E7B9A3F4628B0D4E6F8A1C3957E:aud":"sts.amazonaws.com"},"StringLike":{"oidc.eks.eu-west-1.amazonaws.com/id/5C1D0E7B9A3F4628B0D4E6F8A1C3957E:sub":"system:serviceaccount:sales:emr-containers-sa-*-*-111122223333-whwv3de184c1qobm0ars8b2d5owvuuu5plef4j03"}},"Effect":"Allow","Principal":{"Federated":"arn:aws:iam::111122223333:oidc-provider/oidc.eks.eu-west-1.amazonaws.com/id/5C1D0E7B9A3F4628B0D4E6F8A1C3957E"}}]}'
    maxSessionDuration: 3600
    path: /
  managementPolicies:
  - "*"
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:iam::111122223333:role/daily-revenue-c6102f795603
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
