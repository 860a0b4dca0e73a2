# Generated from claim.yaml and settings.yaml by `UPDATE=1 cargo test`.
apiVersion: iam.aws.crossplane.io/v1beta1
kind: RolePolicyAttachment
metadata:
  annotations:
    crossplane.io/composition-resource-name: attachment-policy
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: clicks-141d0fd3f07a-policy
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    crossplane.io/claim-name: clicks
    crossplane.io/claim-namespace: analytics
    crossplane.io/composite: clicks
  name: clicks-141d0fd3f07a-policy
spec:
  deletionPolicy: Delete
  forProvider:
    policyArn: arn:aws:iam::111122223333:policy/clicks-141d0fd3f07a
    roleName: clicks-141d0fd3f07a
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    attachedPolicyArn: arn:aws:iam::111122223333:policy/clicks-141d0fd3f07a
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
    crossplane.io/composition-resource-name: job-run
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: 00000003standin0001
    emr.fn.crossplane.io/output: s3://clicks-141d0fd3f07a/
    emr.fn.crossplane.io/output-uri: s3://clicks-141d0fd3f07a/job_output
    emr.fn.crossplane.io/reads-bucket: "false"
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    crossplane.io/claim-name: clicks
    crossplane.io/claim-namespace: analytics
    crossplane.io/composite: clicks
  name: clicks-141d0fd3f07a-run1
spec:
  deletionPolicy: Delete
  forProvider:
    executionRoleARN: arn:aws:iam::111122223333:role/clicks-141d0fd3f07a
    jobDriver:
      sparkSubmitJobDriver:
        entryPoint: s3://analytics-code/clicks.py
        entryPointArguments:
        - s3://clicks-141d0fd3f07a/job_output
    region: eu-west-1
    releaseLabel: emr-7.14.0-latest
    virtualClusterId: k3v9q1x7m2c8b5n0z4r6t1w8y
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:emr-containers:eu-west-1:111122223333:/virtualclusters/k3v9q1x7m2c8b5n0z4r6t1w8y/jobruns/00000003standin0001
    id: 00000003standin0001
    name: clicks-141d0fd3f07a-run1
    state: COMPLETED
    virtualClusterID: k3v9q1x7m2c8b5n0z4r6t1w8y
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
    crossplane.io/external-name: arn:aws:iam::111122223333:policy/clicks-141d0fd3f07a
    emr.fn.crossplane.io/allowed: all
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    crossplane.io/claim-name: clicks
    crossplane.io/claim-namespace: analytics
    crossplane.io/composite: clicks
  name: clicks-141d0fd3f07a
spec:
  deletionPolicy: Delete
  forProvider:
    document: '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":["s3:AbortMultipartUpload","s3:DeleteObject","s3:ListMultipartUploadParts","s3:PutObject"],"Resource":["arn:aws:s3:::clicks-141d0fd3f07a/*"]},{"Effect":"Allow","Action":["s3:GetObject"],"Resource":["arn:aws:s3:::analytics-code/clicks.py","arn:aws:s3:::clicks-141d0fd3f07a/*"]},{"Effect":"Allow","Action":["s3:ListBucket"],"Resource":["arn:aws:s3:::clicks-141d0fd3f07a"]},{"Effect":"Allow","Action":["s3:ListBucketMultipartUploads"],"Resource":["arn:aws:s3:::clicks-141d0fd3f07a"]}]}'
    name: clicks-141d0fd3f07a
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:iam::111122223333:policy/clicks-141d0fd3f07a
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
apiVersion: kubernetes.crossplane.io/v1alpha2
kind: Object
metadata:
  annotations:
    crossplane.io/composition-resource-name: resource-clicks-source
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    crossplane.io/claim-name: clicks
    crossplane.io/claim-namespace: analytics
    crossplane.io/composite: clicks
  name: clicks-141d0fd3f07a-3bbf063ab84a
spec:
  deletionPolicy: Delete
  forProvider:
    manifest:
      apiVersion: v1
      data:
        topic: clicks
      kind: ConfigMap
      metadata:
        name: clicks-source
        namespace: analytics
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    manifest:
      apiVersion: v1
      data:
        topic: clicks
      kind: ConfigMap
      metadata:
        name: clicks-source
        namespace: analytics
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
apiVersion: kubernetes.crossplane.io/v1alpha2
kind: Object
metadata:
  annotations:
    crossplane.io/composition-resource-name: resource-topic
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    crossplane.io/claim-name: clicks
    crossplane.io/claim-namespace: analytics
    crossplane.io/composite: clicks
  name: clicks-141d0fd3f07a-dba72dc6a930
spec:
  deletionPolicy: Delete
  forProvider:
    manifest:
      apiVersion: kafka.strimzi.io/v1beta2
      kind: KafkaTopic
      metadata:
        labels:
          strimzi.io/cluster: events
        name: clicks
        namespace: analytics
      spec:
        config:
          retention.ms: 259200000
        partitions: 12
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
  readiness:
    celQuery: >-
      has(object.status) && has(object.status.conditions) &&
      object.status.conditions.exists(c, c.type == 'Ready' && c.status ==
      'True')
    policy: DeriveFromCelQuery
status:
  atProvider:
    manifest:
      apiVersion: kafka.strimzi.io/v1beta2
      kind: KafkaTopic
      metadata:
        labels:
          strimzi.io/cluster: events
        name: clicks
        namespace: analytics
      spec:
        config:
          retention.ms: 259200000
        partitions: 12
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
    crossplane.io/external-name: clicks-141d0fd3f07a
    emr.fn.crossplane.io/runs: '{"version":1,"runs":[{"run":1,"id":"00000003standin0001","state":"RUNNING","fingerprint":"84cc.bb9a.4bd3.dae0.d3af.ba77.6e34.e4f6","outputUri":"s3://clicks-141d0fd3f07a/job_output"}]}'
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 2
  labels:
    crossplane.io/claim-name: clicks
    crossplane.io/claim-namespace: analytics
    crossplane.io/composite: clicks
  name: clicks-141d0fd3f07a
spec:
  deletionPolicy: Delete
  forProvider:
    assumeRolePolicyDocument: '{"Version":"2012-10-17","Statement":[{"Action":"sts:AssumeRoleWithWebIdentity","Condition":{"StringEquals":{"oidc.eks.eu-west-1.amazonaws.com/id/5C1D0E7B9A3F4628B0D4E6F8A1C3957E:aud":"sts.amazonaws.com"},"StringLike":{"oidc.eks.eu-west-1.amazonaws.com/id/5C1D0E7B9A3F4628B0D4E6F8A1C3957E:sub":"system:serviceaccount:analytics:emr-containers-sa-*-*-111122223333-1mslygqkl9ons8zmb88g40waucktpd"}},"Effect":"Allow","Principal":{"Federated":"arn:aws:iam::111122223333:oidc-provider/oidc.eks.eu-west-1.amazonaws.com/id/5C1D0E7B9A3F4628B0D4E6F8A1C3957E"}}]}'
    maxSessionDuration: 3600
    path: /
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:iam::111122223333:role/clicks-141d0fd3f07a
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
    crossplane.io/external-name: clicks-141d0fd3f07a
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    crossplane.io/claim-name: clicks
    crossplane.io/claim-namespace: analytics
    crossplane.io/composite: clicks
  name: clicks-141d0fd3f07a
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
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:s3:::clicks-141d0fd3f07a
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
