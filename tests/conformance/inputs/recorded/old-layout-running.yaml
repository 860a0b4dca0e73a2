apiVersion: awsblueprints.io/v1alpha1
kind: EMRContainer
metadata:
  creationTimestamp: '2026-12-30T07:17:59Z'
  finalizers:
  - finalizer.apiextensions.crossplane.io
  generation: 3
  name: running-job
  namespace: running-job
  resourceVersion: '1079'
  uid: 7bad2c07-72bc-43f1-89ad-c39a4a41a409
spec:
  compositeDeletePolicy: Background
  compositionRef:
    name: job-run.emr-containers.awsblueprints.io
  compositionRevisionRef:
    name: job-run.emr-containers.awsblueprints.io-c4676f8
  compositionSelector:
    matchLabels:
      awsblueprints.io/environment: dev
      awsblueprints.io/type: job-run
  eksOIDC: oidc.eks.eu-west-1.amazonaws.com/id/0F1E2D3C4B5A69788796A5B4C3D2E1F0
  jobParams:
    release: emr-7.14.0-latest
    sparkEntryPoint: s3://sales-code/jobs/report.py
    sparkSubmitParameters: --conf spark.executor.instances=2
    virtualClusterId: 0ct9bfus9pj9xo2rv4fkjpkx2
  permissionsBoundaryArn: arn:aws:iam::123456789012:policy/boundary
  resourceConfig:
    providerConfigName: running-job
    region: eu-west-1
    tags:
    - key: team
      value: sales
  resourceRef:
    apiVersion: awsblueprints.io/v1alpha1
    kind: XEMRContainer
    name: running-job-8f788
status:
  accountId: '123456789012'
  bucketArn: arn:aws:s3:::running-job-8f788-r9vvg
  bucketName: running-job-8f788-r9vvg
  conditions:
  - lastTransitionTime: '2026-12-30T07:17:59Z'
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
  - lastTransitionTime: '2026-12-30T07:18:08Z'
    reason: Available
    status: 'True'
    type: Ready
  readPolicyArn: arn:aws:iam::123456789012:policy/running-job-8f788-br698-s3-bucket-read
  roleArn: arn:aws:iam::123456789012:role/running-job-8f788-ddpkh
  roleName: running-job-8f788-ddpkh
  writePolicyArn: arn:aws:iam::123456789012:policy/running-job-8f788-nchkf-s3-bucket-write
---
apiVersion: awsblueprints.io/v1alpha1
kind: XEMRContainer
metadata:
  annotations:
    test/nudge: d24f75c5db5b4527ba4353a2a9d532ca
  creationTimestamp: '2026-12-30T07:17:59Z'
  finalizers:
  - composite.apiextensions.crossplane.io
  generation: 7
  labels:
    crossplane.io/claim-name: running-job
    crossplane.io/claim-namespace: running-job
    crossplane.io/composite: running-job-8f788
  name: running-job-8f788
  resourceVersion: '1090'
  uid: 853fdee1-1f97-465f-b199-5afefe010282
spec:
  claimRef:
    apiVersion: awsblueprints.io/v1alpha1
    kind: EMRContainer
    name: running-job
    namespace: running-job
  compositionRef:
    name: job-run.emr-containers.awsblueprints.io
  compositionRevisionRef:
    name: job-run.emr-containers.awsblueprints.io-c4676f8
  compositionSelector:
    matchLabels:
      awsblueprints.io/environment: dev
      awsblueprints.io/type: job-run
  compositionUpdatePolicy: Automatic
  eksOIDC: oidc.eks.eu-west-1.amazonaws.com/id/0F1E2D3C4B5A69788796A5B4C3D2E1F0
  jobParams:
    release: emr-7.14.0-latest
    sparkEntryPoint: s3://sales-code/jobs/report.py
    sparkSubmitParameters: --conf spark.executor.instances=2
    virtualClusterId: 0ct9bfus9pj9xo2rv4fkjpkx2
  permissionsBoundaryArn: arn:aws:iam::123456789012:policy/boundary
  resourceConfig:
    providerConfigName: running-job
    region: eu-west-1
    tags:
    - key: team
      value: sales
  resourceRefs:
  - apiVersion: awsblueprints.io/v1alpha1
    kind: XIRSA
    name: running-job-8f788-zjj7j
  - apiVersion: awsblueprints.io/v1alpha1
    kind: XIAMPolicy
    name: running-job-8f788-m9zm8
  - apiVersion: awsblueprints.io/v1alpha1
    kind: XIAMPolicy
    name: running-job-8f788-br698
  - apiVersion: awsblueprints.io/v1alpha1
    kind: XIAMPolicy
    name: running-job-8f788-nchkf
  - apiVersion: s3.aws.crossplane.io/v1beta1
    kind: Bucket
    name: running-job-8f788-r9vvg
  - apiVersion: emrcontainers.aws.crossplane.io/v1alpha1
    kind: JobRun
    name: running-job-8f788-dkczh
status:
  accountId: '123456789012'
  bucketArn: arn:aws:s3:::running-job-8f788-r9vvg
  bucketName: running-job-8f788-r9vvg
  conditions:
  - lastTransitionTime: '2026-12-30T07:18:03Z'
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
  - lastTransitionTime: '2026-12-30T07:18:08Z'
    reason: Available
    status: 'True'
    type: Ready
  readPolicyArn: arn:aws:iam::123456789012:policy/running-job-8f788-br698-s3-bucket-read
  roleArn: arn:aws:iam::123456789012:role/running-job-8f788-ddpkh
  roleName: running-job-8f788-ddpkh
  writePolicyArn: arn:aws:iam::123456789012:policy/running-job-8f788-nchkf-s3-bucket-write
---
apiVersion: awsblueprints.io/v1alpha1
kind: XIRSA
metadata:
  annotations:
    crossplane.io/composition-resource-name: irsa-role-only
    test/nudge: f1971a2cfb7842da8da97785f6fade11
  creationTimestamp: '2026-12-30T07:17:59Z'
  finalizers:
  - composite.apiextensions.crossplane.io
  generateName: running-job-8f788-
  generation: 4
  labels:
    crossplane.io/claim-name: running-job
    crossplane.io/claim-namespace: running-job
    crossplane.io/composite: running-job-8f788
  name: running-job-8f788-zjj7j
  ownerReferences:
  - apiVersion: awsblueprints.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XEMRContainer
    name: running-job-8f788
    uid: 853fdee1-1f97-465f-b199-5afefe010282
  resourceVersion: '898'
  uid: 8b136d08-a3e6-40fd-8f94-219b774febd5
spec:
  awsAccountID: '123456789012'
  compositionRef:
    name: irsa-role-only.awsblueprints.io
  compositionRevisionRef:
    name: irsa-role-only.awsblueprints.io-37f9121
  compositionSelector:
    matchLabels:
      awsblueprints.io/environment: dev
      awsblueprints.io/type: role-only
  compositionUpdatePolicy: Automatic
  eksOIDC: oidc.eks.eu-west-1.amazonaws.com/id/0F1E2D3C4B5A69788796A5B4C3D2E1F0
  permissionsBoundaryArn: arn:aws:iam::123456789012:policy/boundary
  resourceConfig:
    providerConfigName: running-job
    region: eu-west-1
    tags:
    - key: team
      value: sales
  resourceRefs:
  - apiVersion: iam.aws.crossplane.io/v1beta1
    kind: Role
    name: running-job-8f788-ddpkh
  serviceAccountName: emr-containers*
status:
  conditions:
  - lastTransitionTime: '2026-12-30T07:18:00Z'
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
  - lastTransitionTime: '2026-12-30T07:18:01Z'
    reason: Available
    status: 'True'
    type: Ready
  roleArn: arn:aws:iam::123456789012:role/running-job-8f788-ddpkh
  roleName: running-job-8f788-ddpkh
---
apiVersion: iam.aws.crossplane.io/v1beta1
kind: Role
metadata:
  annotations:
    crossplane.io/composition-resource-name: iam-role
    crossplane.io/external-create-pending: '2026-12-30T07:18:00Z'
    crossplane.io/external-create-succeeded: '2026-12-30T07:18:01Z'
    crossplane.io/external-name: running-job-8f788-ddpkh
  creationTimestamp: '2026-12-30T07:18:00Z'
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: running-job-8f788-
  generation: 2
  labels:
    crossplane.io/claim-name: running-job
    crossplane.io/claim-namespace: running-job
    crossplane.io/composite: running-job-8f788
  name: running-job-8f788-ddpkh
  ownerReferences:
  - apiVersion: awsblueprints.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XIRSA
    name: running-job-8f788-zjj7j
    uid: 8b136d08-a3e6-40fd-8f94-219b774febd5
  resourceVersion: '887'
  uid: 9ba33cee-78cd-4f34-9cc5-179ff1d3f9b2
spec:
  deletionPolicy: Delete
  forProvider:
    assumeRolePolicyDocument: "{\"Version\": \"2012-10-17\", \"Statement\": [{\n  \"Effect\":
      \"Allow\",\n  \"Principal\": {\"Federated\": \"arn:aws:iam::123456789012:oidc-provider/oidc.eks.eu-west-1.amazonaws.com/id/0F1E2D3C4B5A69788796A5B4C3D2E1F0\"},\n
      \ \"Action\": \"sts:AssumeRoleWithWebIdentity\",\n  \"Condition\": {\"StringLike\":
      {\"oidc.eks.eu-west-1.amazonaws.com/id/0F1E2D3C4B5A69788796A5B4C3D2E1F0:sub\":
      \"system:serviceaccount:running-job:emr-containers*\"}}}]}\n"
    maxSessionDuration: 3600
    path: /
    permissionsBoundary: arn:aws:iam::123456789012:policy/boundary
  managementPolicies:
  - '*'
  providerConfigRef:
    name: running-job
status:
  atProvider:
    arn: arn:aws:iam::123456789012:role/running-job-8f788-ddpkh
    createDate: '2026-12-30T07:18:01Z'
    roleID: AROARZPUZDIKL72QCGPZH
    roleLastUsed: {}
  conditions:
  - lastTransitionTime: '2026-12-30T07:18:01Z'
    reason: Available
    status: 'True'
    type: Ready
  - lastTransitionTime: '2026-12-30T07:18:01Z'
    observedGeneration: 2
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
---
apiVersion: awsblueprints.io/v1alpha1
kind: XIAMPolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: read-policy-entrypoint
    test/nudge: 6fb3b0ea329441e99f57fbf1b915e238
  creationTimestamp: '2026-12-30T07:18:03Z'
  finalizers:
  - composite.apiextensions.crossplane.io
  generateName: running-job-8f788-
  generation: 5
  labels:
    crossplane.io/claim-name: running-job
    crossplane.io/claim-namespace: running-job
    crossplane.io/composite: running-job-8f788
  name: running-job-8f788-m9zm8
  ownerReferences:
  - apiVersion: awsblueprints.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XEMRContainer
    name: running-job-8f788
    uid: 853fdee1-1f97-465f-b199-5afefe010282
  resourceVersion: '1064'
  uid: 57dc796d-0730-46fc-820f-8d533d42c421
spec:
  compositionRef:
    name: read-s3.iampolicy.awsblueprints.io
  compositionRevisionRef:
    name: read-s3.iampolicy.awsblueprints.io-9d07cd1
  compositionSelector:
    matchLabels:
      iam.awsblueprints.io/attach-policy: 'true'
      iam.awsblueprints.io/policy-type: read
      iam.awsblueprints.io/service: s3-bucket
  compositionUpdatePolicy: Automatic
  resourceArn: arn:aws:s3:::sales-code
  resourceConfig:
    providerConfigName: running-job
    region: eu-west-1
    tags:
    - key: team
      value: sales
  resourceRefs:
  - apiVersion: iam.aws.crossplane.io/v1beta1
    kind: Policy
    name: running-job-8f788-vd7v8
  - apiVersion: iam.aws.crossplane.io/v1beta1
    kind: RolePolicyAttachment
    name: running-job-8f788-xcwzq
  roleName: running-job-8f788-ddpkh
  writeConnectionSecretToRef:
    name: 57dc796d-0730-46fc-820f-8d533d42c421
    namespace: crossplane-system
status:
  conditions:
  - lastTransitionTime: '2026-12-30T07:18:04Z'
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
  - lastTransitionTime: '2026-12-30T07:18:07Z'
    reason: Available
    status: 'True'
    type: Ready
  connectionDetails:
    lastPublishedTime: '2026-12-30T07:18:04Z'
  policyArn: arn:aws:iam::123456789012:policy/running-job-8f788-m9zm8-s3-bucket-read
---
apiVersion: iam.aws.crossplane.io/v1beta1
kind: Policy
metadata:
  annotations:
    crossplane.io/composition-resource-name: read-policy
    crossplane.io/external-create-pending: '2026-12-30T07:18:04Z'
    crossplane.io/external-create-succeeded: '2026-12-30T07:18:04Z'
    crossplane.io/external-name: arn:aws:iam::123456789012:policy/running-job-8f788-m9zm8-s3-bucket-read
  creationTimestamp: '2026-12-30T07:18:03Z'
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: running-job-8f788-
  generation: 1
  labels:
    crossplane.io/claim-name: running-job
    crossplane.io/claim-namespace: running-job
    crossplane.io/composite: running-job-8f788
  name: running-job-8f788-vd7v8
  ownerReferences:
  - apiVersion: awsblueprints.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XIAMPolicy
    name: running-job-8f788-m9zm8
    uid: 57dc796d-0730-46fc-820f-8d533d42c421
  resourceVersion: '1004'
  uid: c445c125-65c4-4a0a-9e6f-e7c6cdc3e799
spec:
  deletionPolicy: Delete
  forProvider:
    document: "{\"Version\": \"2012-10-17\", \"Statement\": [{\"Effect\": \"Allow\",
      \"Resource\": [\"arn:aws:s3:::sales-code\", \"arn:aws:s3:::sales-code/*\"],\n
      \ \"Action\": [\"s3:GetObject\", \"s3:ListBucket\", \"s3:GetBucketLocation\",
      \"s3:GetObjectVersion\",\n  \"s3:GetLifecycleConfiguration\"]}]}\n"
    name: running-job-8f788-m9zm8-s3-bucket-read
    tags:
    - key: team
      value: sales
  managementPolicies:
  - '*'
  providerConfigRef:
    name: running-job
status:
  atProvider:
    arn: arn:aws:iam::123456789012:policy/running-job-8f788-m9zm8-s3-bucket-read
    defaultVersionId: v1
    isAttachable: true
    policyId: A48II84TX7IQF6MOJM8PF
  conditions:
  - lastTransitionTime: '2026-12-30T07:18:04Z'
    reason: Available
    status: 'True'
    type: Ready
  - lastTransitionTime: '2026-12-30T07:18:04Z'
    observedGeneration: 1
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
---
apiVersion: iam.aws.crossplane.io/v1beta1
kind: RolePolicyAttachment
metadata:
  annotations:
    crossplane.io/composition-resource-name: policy-attachment
    crossplane.io/external-create-pending: '2026-12-30T07:18:06Z'
    crossplane.io/external-create-succeeded: '2026-12-30T07:18:06Z'
    crossplane.io/external-name: running-job-8f788-xcwzq
    test/nudge: 38e2b6794e3743afbc7f9eb41ac7a61d
  creationTimestamp: '2026-12-30T07:18:03Z'
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: running-job-8f788-
  generation: 2
  labels:
    crossplane.io/claim-name: running-job
    crossplane.io/claim-namespace: running-job
    crossplane.io/composite: running-job-8f788
  name: running-job-8f788-xcwzq
  ownerReferences:
  - apiVersion: awsblueprints.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XIAMPolicy
    name: running-job-8f788-m9zm8
    uid: 57dc796d-0730-46fc-820f-8d533d42c421
  resourceVersion: '1056'
  uid: d76f0c50-35db-46a4-8177-ce3a82aa7808
spec:
  deletionPolicy: Delete
  forProvider:
    policyArn: arn:aws:iam::123456789012:policy/running-job-8f788-m9zm8-s3-bucket-read
    policyArnRef:
      name: running-job-8f788-vd7v8
    policyArnSelector:
      matchControllerRef: true
    roleName: running-job-8f788-ddpkh
  managementPolicies:
  - '*'
  providerConfigRef:
    name: running-job
status:
  atProvider:
    attachedPolicyArn: arn:aws:iam::123456789012:policy/running-job-8f788-m9zm8-s3-bucket-read
  conditions:
  - lastTransitionTime: '2026-12-30T07:18:06Z'
    observedGeneration: 2
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
  - lastTransitionTime: '2026-12-30T07:18:06Z'
    reason: Available
    status: 'True'
    type: Ready
---
apiVersion: awsblueprints.io/v1alpha1
kind: XIAMPolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: read-policy
    test/nudge: 8ca7de2f7a80432ab7803e0d381e40bc
  creationTimestamp: '2026-12-30T07:18:03Z'
  finalizers:
  - composite.apiextensions.crossplane.io
  generateName: running-job-8f788-
  generation: 5
  labels:
    crossplane.io/claim-name: running-job
    crossplane.io/claim-namespace: running-job
    crossplane.io/composite: running-job-8f788
  name: running-job-8f788-br698
  ownerReferences:
  - apiVersion: awsblueprints.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XEMRContainer
    name: running-job-8f788
    uid: 853fdee1-1f97-465f-b199-5afefe010282
  resourceVersion: '1065'
  uid: 095fd8dd-4db7-4140-8ddc-3448922670e2
spec:
  compositionRef:
    name: read-s3.iampolicy.awsblueprints.io
  compositionRevisionRef:
    name: read-s3.iampolicy.awsblueprints.io-9d07cd1
  compositionSelector:
    matchLabels:
      iam.awsblueprints.io/attach-policy: 'true'
      iam.awsblueprints.io/policy-type: read
      iam.awsblueprints.io/service: s3-bucket
  compositionUpdatePolicy: Automatic
  resourceArn: arn:aws:s3:::running-job-8f788-r9vvg
  resourceConfig:
    providerConfigName: running-job
    region: eu-west-1
    tags:
    - key: team
      value: sales
  resourceRefs:
  - apiVersion: iam.aws.crossplane.io/v1beta1
    kind: Policy
    name: running-job-8f788-74bjn
  - apiVersion: iam.aws.crossplane.io/v1beta1
    kind: RolePolicyAttachment
    name: running-job-8f788-lzc62
  roleName: running-job-8f788-ddpkh
  writeConnectionSecretToRef:
    name: 095fd8dd-4db7-4140-8ddc-3448922670e2
    namespace: crossplane-system
status:
  conditions:
  - lastTransitionTime: '2026-12-30T07:18:04Z'
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
  - lastTransitionTime: '2026-12-30T07:18:07Z'
    reason: Available
    status: 'True'
    type: Ready
  connectionDetails:
    lastPublishedTime: '2026-12-30T07:18:04Z'
  policyArn: arn:aws:iam::123456789012:policy/running-job-8f788-br698-s3-bucket-read
---
apiVersion: iam.aws.crossplane.io/v1beta1
kind: Policy
metadata:
  annotations:
    crossplane.io/composition-resource-name: read-policy
    crossplane.io/external-create-pending: '2026-12-30T07:18:04Z'
    crossplane.io/external-create-succeeded: '2026-12-30T07:18:04Z'
    crossplane.io/external-name: arn:aws:iam::123456789012:policy/running-job-8f788-br698-s3-bucket-read
  creationTimestamp: '2026-12-30T07:18:03Z'
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: running-job-8f788-
  generation: 1
  labels:
    crossplane.io/claim-name: running-job
    crossplane.io/claim-namespace: running-job
    crossplane.io/composite: running-job-8f788
  name: running-job-8f788-74bjn
  ownerReferences:
  - apiVersion: awsblueprints.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XIAMPolicy
    name: running-job-8f788-br698
    uid: 095fd8dd-4db7-4140-8ddc-3448922670e2
  resourceVersion: '1014'
  uid: 858be82c-7b5e-4907-b887-4350fded215d
spec:
  deletionPolicy: Delete
  forProvider:
    document: "{\"Version\": \"2012-10-17\", \"Statement\": [{\"Effect\": \"Allow\",
      \"Resource\": [\"arn:aws:s3:::running-job-8f788-r9vvg\", \"arn:aws:s3:::running-job-8f788-r9vvg/*\"],\n
      \ \"Action\": [\"s3:GetObject\", \"s3:ListBucket\", \"s3:GetBucketLocation\",
      \"s3:GetObjectVersion\",\n  \"s3:GetLifecycleConfiguration\"]}]}\n"
    name: running-job-8f788-br698-s3-bucket-read
    tags:
    - key: team
      value: sales
  managementPolicies:
  - '*'
  providerConfigRef:
    name: running-job
status:
  atProvider:
    arn: arn:aws:iam::123456789012:policy/running-job-8f788-br698-s3-bucket-read
    defaultVersionId: v1
    isAttachable: true
    policyId: A1ET3KZFR4F78LG5LY564
  conditions:
  - lastTransitionTime: '2026-12-30T07:18:05Z'
    reason: Available
    status: 'True'
    type: Ready
  - lastTransitionTime: '2026-12-30T07:18:05Z'
    observedGeneration: 1
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
---
apiVersion: iam.aws.crossplane.io/v1beta1
kind: RolePolicyAttachment
metadata:
  annotations:
    crossplane.io/composition-resource-name: policy-attachment
    crossplane.io/external-create-pending: '2026-12-30T07:18:06Z'
    crossplane.io/external-create-succeeded: '2026-12-30T07:18:06Z'
    crossplane.io/external-name: running-job-8f788-lzc62
    test/nudge: bc78eba7f16c42018b7acc7d2e265d19
  creationTimestamp: '2026-12-30T07:18:04Z'
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: running-job-8f788-
  generation: 2
  labels:
    crossplane.io/claim-name: running-job
    crossplane.io/claim-namespace: running-job
    crossplane.io/composite: running-job-8f788
  name: running-job-8f788-lzc62
  ownerReferences:
  - apiVersion: awsblueprints.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XIAMPolicy
    name: running-job-8f788-br698
    uid: 095fd8dd-4db7-4140-8ddc-3448922670e2
  resourceVersion: '1062'
  uid: bbdd89a5-62f3-4714-b277-d93f7c3be983
spec:
  deletionPolicy: Delete
  forProvider:
    policyArn: arn:aws:iam::123456789012:policy/running-job-8f788-br698-s3-bucket-read
    policyArnRef:
      name: running-job-8f788-74bjn
    policyArnSelector:
      matchControllerRef: true
    roleName: running-job-8f788-ddpkh
  managementPolicies:
  - '*'
  providerConfigRef:
    name: running-job
status:
  atProvider:
    attachedPolicyArn: arn:aws:iam::123456789012:policy/running-job-8f788-br698-s3-bucket-read
  conditions:
  - lastTransitionTime: '2026-12-30T07:18:06Z'
    observedGeneration: 2
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
  - lastTransitionTime: '2026-12-30T07:18:06Z'
    reason: Available
    status: 'True'
    type: Ready
---
apiVersion: awsblueprints.io/v1alpha1
kind: XIAMPolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: write-policy
    test/nudge: 76044dca083b4d3d8e7f5f375754b119
  creationTimestamp: '2026-12-30T07:18:03Z'
  finalizers:
  - composite.apiextensions.crossplane.io
  generateName: running-job-8f788-
  generation: 5
  labels:
    crossplane.io/claim-name: running-job
    crossplane.io/claim-namespace: running-job
    crossplane.io/composite: running-job-8f788
  name: running-job-8f788-nchkf
  ownerReferences:
  - apiVersion: awsblueprints.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XEMRContainer
    name: running-job-8f788
    uid: 853fdee1-1f97-465f-b199-5afefe010282
  resourceVersion: '1067'
  uid: 4d1ee87d-d106-4cb9-aa48-63510f972a35
spec:
  compositionRef:
    name: write-s3.iampolicy.awsblueprints.io
  compositionRevisionRef:
    name: write-s3.iampolicy.awsblueprints.io-c748770
  compositionSelector:
    matchLabels:
      iam.awsblueprints.io/attach-policy: 'true'
      iam.awsblueprints.io/policy-type: write
      iam.awsblueprints.io/service: s3-bucket
  compositionUpdatePolicy: Automatic
  resourceArn: arn:aws:s3:::running-job-8f788-r9vvg
  resourceConfig:
    providerConfigName: running-job
    region: eu-west-1
    tags:
    - key: team
      value: sales
  resourceRefs:
  - apiVersion: iam.aws.crossplane.io/v1beta1
    kind: Policy
    name: running-job-8f788-sv567
  - apiVersion: iam.aws.crossplane.io/v1beta1
    kind: RolePolicyAttachment
    name: running-job-8f788-2jlkr
  roleName: running-job-8f788-ddpkh
  writeConnectionSecretToRef:
    name: 4d1ee87d-d106-4cb9-aa48-63510f972a35
    namespace: crossplane-system
status:
  conditions:
  - lastTransitionTime: '2026-12-30T07:18:04Z'
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
  - lastTransitionTime: '2026-12-30T07:18:07Z'
    reason: Available
    status: 'True'
    type: Ready
  connectionDetails:
    lastPublishedTime: '2026-12-30T07:18:04Z'
  policyArn: arn:aws:iam::123456789012:policy/running-job-8f788-nchkf-s3-bucket-write
---
apiVersion: iam.aws.crossplane.io/v1beta1
kind: Policy
metadata:
  annotations:
    crossplane.io/composition-resource-name: write-policy
    crossplane.io/external-create-pending: '2026-12-30T07:18:04Z'
    crossplane.io/external-create-succeeded: '2026-12-30T07:18:04Z'
    crossplane.io/external-name: arn:aws:iam::123456789012:policy/running-job-8f788-nchkf-s3-bucket-write
  creationTimestamp: '2026-12-30T07:18:03Z'
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: running-job-8f788-
  generation: 1
  labels:
    crossplane.io/claim-name: running-job
    crossplane.io/claim-namespace: running-job
    crossplane.io/composite: running-job-8f788
  name: running-job-8f788-sv567
  ownerReferences:
  - apiVersion: awsblueprints.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XIAMPolicy
    name: running-job-8f788-nchkf
    uid: 4d1ee87d-d106-4cb9-aa48-63510f972a35
  resourceVersion: '1009'
  uid: 86080272-cba2-4230-ba4d-44b5d162a33f
spec:
  deletionPolicy: Delete
  forProvider:
    document: "{\"Version\": \"2012-10-17\", \"Statement\": [{\"Effect\": \"Allow\",
      \"Resource\": [\"arn:aws:s3:::running-job-8f788-r9vvg\", \"arn:aws:s3:::running-job-8f788-r9vvg/*\"],\n
      \ \"Action\": [\"s3:PutObject\", \"s3:PutObjectAcl\", \"s3:PutLifecycleConfiguration\",
      \"s3:DeleteObject\"]}]}\n"
    name: running-job-8f788-nchkf-s3-bucket-write
    tags:
    - key: team
      value: sales
  managementPolicies:
  - '*'
  providerConfigRef:
    name: running-job
status:
  atProvider:
    arn: arn:aws:iam::123456789012:policy/running-job-8f788-nchkf-s3-bucket-write
    defaultVersionId: v1
    isAttachable: true
    policyId: AURTASMX9ZI2M7F78TO1W
  conditions:
  - lastTransitionTime: '2026-12-30T07:18:05Z'
    reason: Available
    status: 'True'
    type: Ready
  - lastTransitionTime: '2026-12-30T07:18:04Z'
    observedGeneration: 1
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
---
apiVersion: iam.aws.crossplane.io/v1beta1
kind: RolePolicyAttachment
metadata:
  annotations:
    crossplane.io/composition-resource-name: policy-attachment
    crossplane.io/external-create-pending: '2026-12-30T07:18:06Z'
    crossplane.io/external-create-succeeded: '2026-12-30T07:18:06Z'
    crossplane.io/external-name: running-job-8f788-2jlkr
    test/nudge: ece01fd858604a78b1ac473c38521c7d
  creationTimestamp: '2026-12-30T07:18:03Z'
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: running-job-8f788-
  generation: 2
  labels:
    crossplane.io/claim-name: running-job
    crossplane.io/claim-namespace: running-job
    crossplane.io/composite: running-job-8f788
  name: running-job-8f788-2jlkr
  ownerReferences:
  - apiVersion: awsblueprints.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XIAMPolicy
    name: running-job-8f788-nchkf
    uid: 4d1ee87d-d106-4cb9-aa48-63510f972a35
  resourceVersion: '1063'
  uid: 9ac3099a-c0c9-46e7-9874-71f8d80da57d
spec:
  deletionPolicy: Delete
  forProvider:
    policyArn: arn:aws:iam::123456789012:policy/running-job-8f788-nchkf-s3-bucket-write
    policyArnRef:
      name: running-job-8f788-sv567
    policyArnSelector:
      matchControllerRef: true
    roleName: running-job-8f788-ddpkh
  managementPolicies:
  - '*'
  providerConfigRef:
    name: running-job
status:
  atProvider:
    attachedPolicyArn: arn:aws:iam::123456789012:policy/running-job-8f788-nchkf-s3-bucket-write
  conditions:
  - lastTransitionTime: '2026-12-30T07:18:06Z'
    observedGeneration: 2
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
  - lastTransitionTime: '2026-12-30T07:18:06Z'
    reason: Available
    status: 'True'
    type: Ready
---
apiVersion: s3.aws.crossplane.io/v1beta1
kind: Bucket
metadata:
  annotations:
    crossplane.io/composition-resource-name: s3-bucket
    crossplane.io/external-create-pending: '2026-12-30T07:18:00Z'
    crossplane.io/external-create-succeeded: '2026-12-30T07:18:00Z'
    crossplane.io/external-name: running-job-8f788-r9vvg
  creationTimestamp: '2026-12-30T07:17:59Z'
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: running-job-8f788-
  generation: 1
  labels:
    crossplane.io/claim-name: running-job
    crossplane.io/claim-namespace: running-job
    crossplane.io/composite: running-job-8f788
  name: running-job-8f788-r9vvg
  ownerReferences:
  - apiVersion: awsblueprints.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XEMRContainer
    name: running-job-8f788
    uid: 853fdee1-1f97-465f-b199-5afefe010282
  resourceVersion: '920'
  uid: d4e50cfa-fcba-4220-8107-f376542bdb80
spec:
  deletionPolicy: Orphan
  forProvider:
    acl: private
    locationConstraint: eu-west-1
    serverSideEncryptionConfiguration:
      rules:
      - applyServerSideEncryptionByDefault:
          sseAlgorithm: AES256
  managementPolicies:
  - '*'
  providerConfigRef:
    name: running-job
status:
  atProvider:
    arn: arn:aws:s3:::running-job-8f788-r9vvg
  conditions:
  - lastTransitionTime: '2026-12-30T07:18:02Z'
    reason: Available
    status: 'True'
    type: Ready
  - lastTransitionTime: '2026-12-30T07:18:00Z'
    observedGeneration: 1
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
---
apiVersion: emrcontainers.aws.crossplane.io/v1alpha1
kind: JobRun
metadata:
  annotations:
    crossplane.io/composition-resource-name: job-run
    crossplane.io/external-create-pending: '2026-12-30T07:18:04Z'
    crossplane.io/external-create-succeeded: '2026-12-30T07:18:04Z'
    crossplane.io/external-name: 9q6qvwlzr6kvgsuaatq
  creationTimestamp: '2026-12-30T07:18:03Z'
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: running-job-8f788-
  generation: 1
  labels:
    crossplane.io/claim-name: running-job
    crossplane.io/claim-namespace: running-job
    crossplane.io/composite: running-job-8f788
  name: running-job-8f788-dkczh
  ownerReferences:
  - apiVersion: awsblueprints.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XEMRContainer
    name: running-job-8f788
    uid: 853fdee1-1f97-465f-b199-5afefe010282
  resourceVersion: '1000'
  uid: 36d41111-0fbe-4828-87b9-21f12a4733fe
spec:
  deletionPolicy: Delete
  forProvider:
    executionRoleARN: arn:aws:iam::123456789012:role/running-job-8f788-ddpkh
    jobDriver:
      sparkSubmitJobDriver:
        entryPoint: s3://sales-code/jobs/report.py
        entryPointArguments:
        - s3://running-job-8f788-r9vvg/job_output
        sparkSubmitParameters: --conf spark.executor.instances=2
    region: eu-west-1
    releaseLabel: emr-7.14.0-latest
    virtualClusterId: 0ct9bfus9pj9xo2rv4fkjpkx2
  managementPolicies:
  - '*'
  providerConfigRef:
    name: running-job
status:
  atProvider:
    arn: arn:aws:emr-containers:eu-west-1:123456789012:/virtualclusters/0ct9bfus9pj9xo2rv4fkjpkx2/jobruns/9q6qvwlzr6kvgsuaatq
    id: 9q6qvwlzr6kvgsuaatq
    name: running-job-8f788-dkczh
    state: RUNNING
    virtualClusterID: 0ct9bfus9pj9xo2rv4fkjpkx2
  conditions:
  - lastTransitionTime: '2026-12-30T07:18:04Z'
    reason: Available
    status: 'True'
    type: Ready
  - lastTransitionTime: '2026-12-30T07:18:04Z'
    observedGeneration: 1
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
