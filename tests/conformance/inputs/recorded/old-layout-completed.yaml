apiVersion: awsblueprints.io/v1alpha1
kind: EMRContainer
metadata:
  creationTimestamp: '2026-12-30T07:17:37Z'
  finalizers:
  - finalizer.apiextensions.crossplane.io
  generation: 3
  name: completed-job
  namespace: completed-job
  resourceVersion: '774'
  uid: a546f7a3-675b-453a-8808-34e91395e3ee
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
    virtualClusterId: ec4w1u7krlbxt9nvplcjbmvdn
  permissionsBoundaryArn: arn:aws:iam::123456789012:policy/boundary
  resourceConfig:
    providerConfigName: completed-job
    region: eu-west-1
    tags:
    - key: team
      value: sales
  resourceRef:
    apiVersion: awsblueprints.io/v1alpha1
    kind: XEMRContainer
    name: completed-job-fd6sh
status:
  accountId: '123456789012'
  bucketArn: arn:aws:s3:::completed-job-fd6sh-qmfs9
  bucketName: completed-job-fd6sh-qmfs9
  conditions:
  - lastTransitionTime: '2026-12-30T07:17:37Z'
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
  - lastTransitionTime: '2026-12-30T07:17:50Z'
    reason: Available
    status: 'True'
    type: Ready
  readPolicyArn: arn:aws:iam::123456789012:policy/completed-job-fd6sh-g2dds-s3-bucket-read
  roleArn: arn:aws:iam::123456789012:role/completed-job-fd6sh-vwhzb
  roleName: completed-job-fd6sh-vwhzb
  writePolicyArn: arn:aws:iam::123456789012:policy/completed-job-fd6sh-rn84p-s3-bucket-write
---
apiVersion: awsblueprints.io/v1alpha1
kind: XEMRContainer
metadata:
  annotations:
    test/nudge: 012e6a29354846089cb84efc4d140c8b
  creationTimestamp: '2026-12-30T07:17:37Z'
  finalizers:
  - composite.apiextensions.crossplane.io
  generation: 8
  labels:
    crossplane.io/claim-name: completed-job
    crossplane.io/claim-namespace: completed-job
    crossplane.io/composite: completed-job-fd6sh
  name: completed-job-fd6sh
  resourceVersion: '800'
  uid: 56337d2d-d1e6-4305-8cab-058b04806a50
spec:
  claimRef:
    apiVersion: awsblueprints.io/v1alpha1
    kind: EMRContainer
    name: completed-job
    namespace: completed-job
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
    virtualClusterId: ec4w1u7krlbxt9nvplcjbmvdn
  permissionsBoundaryArn: arn:aws:iam::123456789012:policy/boundary
  resourceConfig:
    providerConfigName: completed-job
    region: eu-west-1
    tags:
    - key: team
      value: sales
  resourceRefs:
  - apiVersion: awsblueprints.io/v1alpha1
    kind: XIRSA
    name: completed-job-fd6sh-7djvc
  - apiVersion: awsblueprints.io/v1alpha1
    kind: XIAMPolicy
    name: completed-job-fd6sh-vttnn
  - apiVersion: awsblueprints.io/v1alpha1
    kind: XIAMPolicy
    name: completed-job-fd6sh-g2dds
  - apiVersion: awsblueprints.io/v1alpha1
    kind: XIAMPolicy
    name: completed-job-fd6sh-rn84p
  - apiVersion: s3.aws.crossplane.io/v1beta1
    kind: Bucket
    name: completed-job-fd6sh-qmfs9
  - apiVersion: emrcontainers.aws.crossplane.io/v1alpha1
    kind: JobRun
    name: completed-job-fd6sh-b9jwj
status:
  accountId: '123456789012'
  bucketArn: arn:aws:s3:::completed-job-fd6sh-qmfs9
  bucketName: completed-job-fd6sh-qmfs9
  conditions:
  - lastTransitionTime: '2026-12-30T07:17:45Z'
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
  - lastTransitionTime: '2026-12-30T07:17:50Z'
    reason: Available
    status: 'True'
    type: Ready
  readPolicyArn: arn:aws:iam::123456789012:policy/completed-job-fd6sh-g2dds-s3-bucket-read
  roleArn: arn:aws:iam::123456789012:role/completed-job-fd6sh-vwhzb
  roleName: completed-job-fd6sh-vwhzb
  writePolicyArn: arn:aws:iam::123456789012:policy/completed-job-fd6sh-rn84p-s3-bucket-write
---
apiVersion: awsblueprints.io/v1alpha1
kind: XIRSA
metadata:
  annotations:
    crossplane.io/composition-resource-name: irsa-role-only
    test/nudge: 22134967afc6426fbabdfd0c9add1ecb
  creationTimestamp: '2026-12-30T07:17:38Z'
  finalizers:
  - composite.apiextensions.crossplane.io
  generateName: completed-job-fd6sh-
  generation: 4
  labels:
    crossplane.io/claim-name: completed-job
    crossplane.io/claim-namespace: completed-job
    crossplane.io/composite: completed-job-fd6sh
  name: completed-job-fd6sh-7djvc
  ownerReferences:
  - apiVersion: awsblueprints.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XEMRContainer
    name: completed-job-fd6sh
    uid: 56337d2d-d1e6-4305-8cab-058b04806a50
  resourceVersion: '577'
  uid: a9cd5d6c-7b95-41fd-85e3-dd61167fde27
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
    providerConfigName: completed-job
    region: eu-west-1
    tags:
    - key: team
      value: sales
  resourceRefs:
  - apiVersion: iam.aws.crossplane.io/v1beta1
    kind: Role
    name: completed-job-fd6sh-vwhzb
  serviceAccountName: emr-containers*
status:
  conditions:
  - lastTransitionTime: '2026-12-30T07:17:39Z'
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
  - lastTransitionTime: '2026-12-30T07:17:41Z'
    reason: Available
    status: 'True'
    type: Ready
  roleArn: arn:aws:iam::123456789012:role/completed-job-fd6sh-vwhzb
  roleName: completed-job-fd6sh-vwhzb
---
apiVersion: iam.aws.crossplane.io/v1beta1
kind: Role
metadata:
  annotations:
    crossplane.io/composition-resource-name: iam-role
    crossplane.io/external-create-pending: '2026-12-30T07:17:40Z'
    crossplane.io/external-create-succeeded: '2026-12-30T07:17:40Z'
    crossplane.io/external-name: completed-job-fd6sh-vwhzb
  creationTimestamp: '2026-12-30T07:17:38Z'
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: completed-job-fd6sh-
  generation: 2
  labels:
    crossplane.io/claim-name: completed-job
    crossplane.io/claim-namespace: completed-job
    crossplane.io/composite: completed-job-fd6sh
  name: completed-job-fd6sh-vwhzb
  ownerReferences:
  - apiVersion: awsblueprints.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XIRSA
    name: completed-job-fd6sh-7djvc
    uid: a9cd5d6c-7b95-41fd-85e3-dd61167fde27
  resourceVersion: '564'
  uid: e3d866b7-22bc-4cb4-b07c-6a7b60e6f55b
spec:
  deletionPolicy: Delete
  forProvider:
    assumeRolePolicyDocument: "{\"Version\": \"2012-10-17\", \"Statement\": [{\n  \"Effect\":
      \"Allow\",\n  \"Principal\": {\"Federated\": \"arn:aws:iam::123456789012:oidc-provider/oidc.eks.eu-west-1.amazonaws.com/id/0F1E2D3C4B5A69788796A5B4C3D2E1F0\"},\n
      \ \"Action\": \"sts:AssumeRoleWithWebIdentity\",\n  \"Condition\": {\"StringLike\":
      {\"oidc.eks.eu-west-1.amazonaws.com/id/0F1E2D3C4B5A69788796A5B4C3D2E1F0:sub\":
      \"system:serviceaccount:completed-job:emr-containers*\"}}}]}\n"
    maxSessionDuration: 3600
    path: /
    permissionsBoundary: arn:aws:iam::123456789012:policy/boundary
  managementPolicies:
  - '*'
  providerConfigRef:
    name: completed-job
status:
  atProvider:
    arn: arn:aws:iam::123456789012:role/completed-job-fd6sh-vwhzb
    createDate: '2026-12-30T07:17:40Z'
    roleID: AROARZPUZDIKOXLAYWMQK
    roleLastUsed: {}
  conditions:
  - lastTransitionTime: '2026-12-30T07:17:41Z'
    reason: Available
    status: 'True'
    type: Ready
  - lastTransitionTime: '2026-12-30T07:17:41Z'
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
    test/nudge: c04dfd675d1b415685a9d7d717c8f49d
  creationTimestamp: '2026-12-30T07:17:42Z'
  finalizers:
  - composite.apiextensions.crossplane.io
  generateName: completed-job-fd6sh-
  generation: 5
  labels:
    crossplane.io/claim-name: completed-job
    crossplane.io/claim-namespace: completed-job
    crossplane.io/composite: completed-job-fd6sh
  name: completed-job-fd6sh-vttnn
  ownerReferences:
  - apiVersion: awsblueprints.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XEMRContainer
    name: completed-job-fd6sh
    uid: 56337d2d-d1e6-4305-8cab-058b04806a50
  resourceVersion: '770'
  uid: 3c4948bb-b333-4d65-a9be-4a35fb6e0c1b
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
    providerConfigName: completed-job
    region: eu-west-1
    tags:
    - key: team
      value: sales
  resourceRefs:
  - apiVersion: iam.aws.crossplane.io/v1beta1
    kind: Policy
    name: completed-job-fd6sh-clhxh
  - apiVersion: iam.aws.crossplane.io/v1beta1
    kind: RolePolicyAttachment
    name: completed-job-fd6sh-qb9zm
  roleName: completed-job-fd6sh-vwhzb
  writeConnectionSecretToRef:
    name: 3c4948bb-b333-4d65-a9be-4a35fb6e0c1b
    namespace: crossplane-system
status:
  conditions:
  - lastTransitionTime: '2026-12-30T07:17:44Z'
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
  - lastTransitionTime: '2026-12-30T07:17:49Z'
    reason: Available
    status: 'True'
    type: Ready
  connectionDetails:
    lastPublishedTime: '2026-12-30T07:17:44Z'
  policyArn: arn:aws:iam::123456789012:policy/completed-job-fd6sh-vttnn-s3-bucket-read
---
apiVersion: iam.aws.crossplane.io/v1beta1
kind: Policy
metadata:
  annotations:
    crossplane.io/composition-resource-name: read-policy
    crossplane.io/external-create-pending: '2026-12-30T07:17:44Z'
    crossplane.io/external-create-succeeded: '2026-12-30T07:17:44Z'
    crossplane.io/external-name: arn:aws:iam::123456789012:policy/completed-job-fd6sh-vttnn-s3-bucket-read
  creationTimestamp: '2026-12-30T07:17:43Z'
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: completed-job-fd6sh-
  generation: 1
  labels:
    crossplane.io/claim-name: completed-job
    crossplane.io/claim-namespace: completed-job
    crossplane.io/composite: completed-job-fd6sh
  name: completed-job-fd6sh-clhxh
  ownerReferences:
  - apiVersion: awsblueprints.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XIAMPolicy
    name: completed-job-fd6sh-vttnn
    uid: 3c4948bb-b333-4d65-a9be-4a35fb6e0c1b
  resourceVersion: '803'
  uid: 44ed57fb-745a-41c6-9ade-5a7ea208e74a
spec:
  deletionPolicy: Delete
  forProvider:
    document: "{\"Version\": \"2012-10-17\", \"Statement\": [{\"Effect\": \"Allow\",
      \"Resource\": [\"arn:aws:s3:::sales-code\", \"arn:aws:s3:::sales-code/*\"],\n
      \ \"Action\": [\"s3:GetObject\", \"s3:ListBucket\", \"s3:GetBucketLocation\",
      \"s3:GetObjectVersion\",\n  \"s3:GetLifecycleConfiguration\"]}]}\n"
    name: completed-job-fd6sh-vttnn-s3-bucket-read
    tags:
    - key: team
      value: sales
  managementPolicies:
  - '*'
  providerConfigRef:
    name: completed-job
status:
  atProvider:
    arn: arn:aws:iam::123456789012:policy/completed-job-fd6sh-vttnn-s3-bucket-read
    attachmentCount: 1
    defaultVersionId: v1
    isAttachable: true
    policyId: ADFGPLIZ67Z6WOT2NRQQ8
  conditions:
  - lastTransitionTime: '2026-12-30T07:17:44Z'
    reason: Available
    status: 'True'
    type: Ready
  - lastTransitionTime: '2026-12-30T07:17:44Z'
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
    crossplane.io/external-create-pending: '2026-12-30T07:17:47Z'
    crossplane.io/external-create-succeeded: '2026-12-30T07:17:47Z'
    crossplane.io/external-name: completed-job-fd6sh-qb9zm
    test/nudge: eba83e18e6494fdd91d4fdd6e1901e92
  creationTimestamp: '2026-12-30T07:17:43Z'
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: completed-job-fd6sh-
  generation: 2
  labels:
    crossplane.io/claim-name: completed-job
    crossplane.io/claim-namespace: completed-job
    crossplane.io/composite: completed-job-fd6sh
  name: completed-job-fd6sh-qb9zm
  ownerReferences:
  - apiVersion: awsblueprints.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XIAMPolicy
    name: completed-job-fd6sh-vttnn
    uid: 3c4948bb-b333-4d65-a9be-4a35fb6e0c1b
  resourceVersion: '765'
  uid: 6d0e80e6-12b8-4bdc-a8c5-ca770eae9cfe
spec:
  deletionPolicy: Delete
  forProvider:
    policyArn: arn:aws:iam::123456789012:policy/completed-job-fd6sh-vttnn-s3-bucket-read
    policyArnRef:
      name: completed-job-fd6sh-clhxh
    policyArnSelector:
      matchControllerRef: true
    roleName: completed-job-fd6sh-vwhzb
  managementPolicies:
  - '*'
  providerConfigRef:
    name: completed-job
status:
  atProvider:
    attachedPolicyArn: arn:aws:iam::123456789012:policy/completed-job-fd6sh-vttnn-s3-bucket-read
  conditions:
  - lastTransitionTime: '2026-12-30T07:17:47Z'
    observedGeneration: 2
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
  - lastTransitionTime: '2026-12-30T07:17:49Z'
    reason: Available
    status: 'True'
    type: Ready
---
apiVersion: awsblueprints.io/v1alpha1
kind: XIAMPolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: read-policy
    test/nudge: c7b6aca9bf324c8fb8e4e3fc3460acb3
  creationTimestamp: '2026-12-30T07:17:42Z'
  finalizers:
  - composite.apiextensions.crossplane.io
  generateName: completed-job-fd6sh-
  generation: 5
  labels:
    crossplane.io/claim-name: completed-job
    crossplane.io/claim-namespace: completed-job
    crossplane.io/composite: completed-job-fd6sh
  name: completed-job-fd6sh-g2dds
  ownerReferences:
  - apiVersion: awsblueprints.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XEMRContainer
    name: completed-job-fd6sh
    uid: 56337d2d-d1e6-4305-8cab-058b04806a50
  resourceVersion: '757'
  uid: 88da828a-6898-47f1-8aa5-d55f458c7b9e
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
  resourceArn: arn:aws:s3:::completed-job-fd6sh-qmfs9
  resourceConfig:
    providerConfigName: completed-job
    region: eu-west-1
    tags:
    - key: team
      value: sales
  resourceRefs:
  - apiVersion: iam.aws.crossplane.io/v1beta1
    kind: Policy
    name: completed-job-fd6sh-sx7bm
  - apiVersion: iam.aws.crossplane.io/v1beta1
    kind: RolePolicyAttachment
    name: completed-job-fd6sh-f884b
  roleName: completed-job-fd6sh-vwhzb
  writeConnectionSecretToRef:
    name: 88da828a-6898-47f1-8aa5-d55f458c7b9e
    namespace: crossplane-system
status:
  conditions:
  - lastTransitionTime: '2026-12-30T07:17:44Z'
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
  - lastTransitionTime: '2026-12-30T07:17:48Z'
    reason: Available
    status: 'True'
    type: Ready
  connectionDetails:
    lastPublishedTime: '2026-12-30T07:17:44Z'
  policyArn: arn:aws:iam::123456789012:policy/completed-job-fd6sh-g2dds-s3-bucket-read
---
apiVersion: iam.aws.crossplane.io/v1beta1
kind: Policy
metadata:
  annotations:
    crossplane.io/composition-resource-name: read-policy
    crossplane.io/external-create-pending: '2026-12-30T07:17:44Z'
    crossplane.io/external-create-succeeded: '2026-12-30T07:17:44Z'
    crossplane.io/external-name: arn:aws:iam::123456789012:policy/completed-job-fd6sh-g2dds-s3-bucket-read
  creationTimestamp: '2026-12-30T07:17:43Z'
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: completed-job-fd6sh-
  generation: 1
  labels:
    crossplane.io/claim-name: completed-job
    crossplane.io/claim-namespace: completed-job
    crossplane.io/composite: completed-job-fd6sh
  name: completed-job-fd6sh-sx7bm
  ownerReferences:
  - apiVersion: awsblueprints.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XIAMPolicy
    name: completed-job-fd6sh-g2dds
    uid: 88da828a-6898-47f1-8aa5-d55f458c7b9e
  resourceVersion: '802'
  uid: acfbd977-3397-4fa5-a45d-8befa6bb4750
spec:
  deletionPolicy: Delete
  forProvider:
    document: "{\"Version\": \"2012-10-17\", \"Statement\": [{\"Effect\": \"Allow\",
      \"Resource\": [\"arn:aws:s3:::completed-job-fd6sh-qmfs9\", \"arn:aws:s3:::completed-job-fd6sh-qmfs9/*\"],\n
      \ \"Action\": [\"s3:GetObject\", \"s3:ListBucket\", \"s3:GetBucketLocation\",
      \"s3:GetObjectVersion\",\n  \"s3:GetLifecycleConfiguration\"]}]}\n"
    name: completed-job-fd6sh-g2dds-s3-bucket-read
    tags:
    - key: team
      value: sales
  managementPolicies:
  - '*'
  providerConfigRef:
    name: completed-job
status:
  atProvider:
    arn: arn:aws:iam::123456789012:policy/completed-job-fd6sh-g2dds-s3-bucket-read
    attachmentCount: 1
    defaultVersionId: v1
    isAttachable: true
    policyId: A46WZE1EAXHDMTRQ3CLVS
  conditions:
  - lastTransitionTime: '2026-12-30T07:17:45Z'
    reason: Available
    status: 'True'
    type: Ready
  - lastTransitionTime: '2026-12-30T07:17:44Z'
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
    crossplane.io/external-create-pending: '2026-12-30T07:17:47Z'
    crossplane.io/external-create-succeeded: '2026-12-30T07:17:47Z'
    crossplane.io/external-name: completed-job-fd6sh-f884b
    test/nudge: e1c63a3f6165483a89ffe153db62ec80
  creationTimestamp: '2026-12-30T07:17:43Z'
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: completed-job-fd6sh-
  generation: 2
  labels:
    crossplane.io/claim-name: completed-job
    crossplane.io/claim-namespace: completed-job
    crossplane.io/composite: completed-job-fd6sh
  name: completed-job-fd6sh-f884b
  ownerReferences:
  - apiVersion: awsblueprints.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XIAMPolicy
    name: completed-job-fd6sh-g2dds
    uid: 88da828a-6898-47f1-8aa5-d55f458c7b9e
  resourceVersion: '753'
  uid: 144ccc45-f69b-469b-8e00-df81cd9aa507
spec:
  deletionPolicy: Delete
  forProvider:
    policyArn: arn:aws:iam::123456789012:policy/completed-job-fd6sh-g2dds-s3-bucket-read
    policyArnRef:
      name: completed-job-fd6sh-sx7bm
    policyArnSelector:
      matchControllerRef: true
    roleName: completed-job-fd6sh-vwhzb
  managementPolicies:
  - '*'
  providerConfigRef:
    name: completed-job
status:
  atProvider:
    attachedPolicyArn: arn:aws:iam::123456789012:policy/completed-job-fd6sh-g2dds-s3-bucket-read
  conditions:
  - lastTransitionTime: '2026-12-30T07:17:47Z'
    observedGeneration: 2
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
  - lastTransitionTime: '2026-12-30T07:17:47Z'
    reason: Available
    status: 'True'
    type: Ready
---
apiVersion: awsblueprints.io/v1alpha1
kind: XIAMPolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: write-policy
    test/nudge: e6a92553edc54bf0ad4f52eec55a0474
  creationTimestamp: '2026-12-30T07:17:42Z'
  finalizers:
  - composite.apiextensions.crossplane.io
  generateName: completed-job-fd6sh-
  generation: 5
  labels:
    crossplane.io/claim-name: completed-job
    crossplane.io/claim-namespace: completed-job
    crossplane.io/composite: completed-job-fd6sh
  name: completed-job-fd6sh-rn84p
  ownerReferences:
  - apiVersion: awsblueprints.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XEMRContainer
    name: completed-job-fd6sh
    uid: 56337d2d-d1e6-4305-8cab-058b04806a50
  resourceVersion: '723'
  uid: 7381d136-fa3e-4eca-98eb-0b29b3999047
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
  resourceArn: arn:aws:s3:::completed-job-fd6sh-qmfs9
  resourceConfig:
    providerConfigName: completed-job
    region: eu-west-1
    tags:
    - key: team
      value: sales
  resourceRefs:
  - apiVersion: iam.aws.crossplane.io/v1beta1
    kind: Policy
    name: completed-job-fd6sh-hnb8n
  - apiVersion: iam.aws.crossplane.io/v1beta1
    kind: RolePolicyAttachment
    name: completed-job-fd6sh-9cc2t
  roleName: completed-job-fd6sh-vwhzb
  writeConnectionSecretToRef:
    name: 7381d136-fa3e-4eca-98eb-0b29b3999047
    namespace: crossplane-system
status:
  conditions:
  - lastTransitionTime: '2026-12-30T07:17:44Z'
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
  - lastTransitionTime: '2026-12-30T07:17:46Z'
    reason: Available
    status: 'True'
    type: Ready
  connectionDetails:
    lastPublishedTime: '2026-12-30T07:17:44Z'
  policyArn: arn:aws:iam::123456789012:policy/completed-job-fd6sh-rn84p-s3-bucket-write
---
apiVersion: iam.aws.crossplane.io/v1beta1
kind: Policy
metadata:
  annotations:
    crossplane.io/composition-resource-name: write-policy
    crossplane.io/external-create-pending: '2026-12-30T07:17:44Z'
    crossplane.io/external-create-succeeded: '2026-12-30T07:17:44Z'
    crossplane.io/external-name: arn:aws:iam::123456789012:policy/completed-job-fd6sh-rn84p-s3-bucket-write
  creationTimestamp: '2026-12-30T07:17:43Z'
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: completed-job-fd6sh-
  generation: 1
  labels:
    crossplane.io/claim-name: completed-job
    crossplane.io/claim-namespace: completed-job
    crossplane.io/composite: completed-job-fd6sh
  name: completed-job-fd6sh-hnb8n
  ownerReferences:
  - apiVersion: awsblueprints.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XIAMPolicy
    name: completed-job-fd6sh-rn84p
    uid: 7381d136-fa3e-4eca-98eb-0b29b3999047
  resourceVersion: '714'
  uid: 0ec329c8-601d-4096-be93-51ce94db96ef
spec:
  deletionPolicy: Delete
  forProvider:
    document: "{\"Version\": \"2012-10-17\", \"Statement\": [{\"Effect\": \"Allow\",
      \"Resource\": [\"arn:aws:s3:::completed-job-fd6sh-qmfs9\", \"arn:aws:s3:::completed-job-fd6sh-qmfs9/*\"],\n
      \ \"Action\": [\"s3:PutObject\", \"s3:PutObjectAcl\", \"s3:PutLifecycleConfiguration\",
      \"s3:DeleteObject\"]}]}\n"
    name: completed-job-fd6sh-rn84p-s3-bucket-write
    tags:
    - key: team
      value: sales
  managementPolicies:
  - '*'
  providerConfigRef:
    name: completed-job
status:
  atProvider:
    arn: arn:aws:iam::123456789012:policy/completed-job-fd6sh-rn84p-s3-bucket-write
    attachmentCount: 1
    defaultVersionId: v1
    isAttachable: true
    policyId: AWDPM8LNTMH7M3QFFKKHB
  conditions:
  - lastTransitionTime: '2026-12-30T07:17:44Z'
    reason: Available
    status: 'True'
    type: Ready
  - lastTransitionTime: '2026-12-30T07:17:44Z'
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
    crossplane.io/external-create-pending: '2026-12-30T07:17:45Z'
    crossplane.io/external-create-succeeded: '2026-12-30T07:17:45Z'
    crossplane.io/external-name: completed-job-fd6sh-9cc2t
    test/nudge: 6189aab9546548409d390a3a87736cfc
  creationTimestamp: '2026-12-30T07:17:43Z'
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: completed-job-fd6sh-
  generation: 2
  labels:
    crossplane.io/claim-name: completed-job
    crossplane.io/claim-namespace: completed-job
    crossplane.io/composite: completed-job-fd6sh
  name: completed-job-fd6sh-9cc2t
  ownerReferences:
  - apiVersion: awsblueprints.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XIAMPolicy
    name: completed-job-fd6sh-rn84p
    uid: 7381d136-fa3e-4eca-98eb-0b29b3999047
  resourceVersion: '716'
  uid: cabfdcbf-3a13-4f6c-83af-b112dbf922ef
spec:
  deletionPolicy: Delete
  forProvider:
    policyArn: arn:aws:iam::123456789012:policy/completed-job-fd6sh-rn84p-s3-bucket-write
    policyArnRef:
      name: completed-job-fd6sh-hnb8n
    policyArnSelector:
      matchControllerRef: true
    roleName: completed-job-fd6sh-vwhzb
  managementPolicies:
  - '*'
  providerConfigRef:
    name: completed-job
status:
  atProvider:
    attachedPolicyArn: arn:aws:iam::123456789012:policy/completed-job-fd6sh-rn84p-s3-bucket-write
  conditions:
  - lastTransitionTime: '2026-12-30T07:17:45Z'
    observedGeneration: 2
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
  - lastTransitionTime: '2026-12-30T07:17:45Z'
    reason: Available
    status: 'True'
    type: Ready
---
apiVersion: s3.aws.crossplane.io/v1beta1
kind: Bucket
metadata:
  annotations:
    crossplane.io/composition-resource-name: s3-bucket
    crossplane.io/external-create-pending: '2026-12-30T07:17:38Z'
    crossplane.io/external-create-succeeded: '2026-12-30T07:17:39Z'
    crossplane.io/external-name: completed-job-fd6sh-qmfs9
  creationTimestamp: '2026-12-30T07:17:38Z'
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: completed-job-fd6sh-
  generation: 1
  labels:
    crossplane.io/claim-name: completed-job
    crossplane.io/claim-namespace: completed-job
    crossplane.io/composite: completed-job-fd6sh
  name: completed-job-fd6sh-qmfs9
  ownerReferences:
  - apiVersion: awsblueprints.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XEMRContainer
    name: completed-job-fd6sh
    uid: 56337d2d-d1e6-4305-8cab-058b04806a50
  resourceVersion: '578'
  uid: 53346dbb-dbb6-4794-a0fd-37de9c955f1b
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
    name: completed-job
status:
  atProvider:
    arn: arn:aws:s3:::completed-job-fd6sh-qmfs9
  conditions:
  - lastTransitionTime: '2026-12-30T07:17:41Z'
    reason: Available
    status: 'True'
    type: Ready
  - lastTransitionTime: '2026-12-30T07:17:39Z'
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
    crossplane.io/external-create-pending: '2026-12-30T07:17:42Z'
    crossplane.io/external-create-succeeded: '2026-12-30T07:17:43Z'
    crossplane.io/external-name: lcgc2uv4c9saeide9i4
  creationTimestamp: '2026-12-30T07:17:42Z'
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: completed-job-fd6sh-
  generation: 1
  labels:
    crossplane.io/claim-name: completed-job
    crossplane.io/claim-namespace: completed-job
    crossplane.io/composite: completed-job-fd6sh
  name: completed-job-fd6sh-b9jwj
  ownerReferences:
  - apiVersion: awsblueprints.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XEMRContainer
    name: completed-job-fd6sh
    uid: 56337d2d-d1e6-4305-8cab-058b04806a50
  resourceVersion: '793'
  uid: f0dca65d-6164-4c0c-a45a-aefe82f4c857
spec:
  deletionPolicy: Delete
  forProvider:
    executionRoleARN: arn:aws:iam::123456789012:role/completed-job-fd6sh-vwhzb
    jobDriver:
      sparkSubmitJobDriver:
        entryPoint: s3://sales-code/jobs/report.py
        entryPointArguments:
        - s3://completed-job-fd6sh-qmfs9/job_output
        sparkSubmitParameters: --conf spark.executor.instances=2
    region: eu-west-1
    releaseLabel: emr-7.14.0-latest
    virtualClusterId: ec4w1u7krlbxt9nvplcjbmvdn
  managementPolicies:
  - '*'
  providerConfigRef:
    name: completed-job
status:
  atProvider:
    arn: arn:aws:emr-containers:eu-west-1:123456789012:/virtualclusters/ec4w1u7krlbxt9nvplcjbmvdn/jobruns/lcgc2uv4c9saeide9i4
    id: lcgc2uv4c9saeide9i4
    name: completed-job-fd6sh-b9jwj
    state: COMPLETED
    virtualClusterID: ec4w1u7krlbxt9nvplcjbmvdn
  conditions:
  - lastTransitionTime: '2026-12-30T07:17:43Z'
    reason: Available
    status: 'True'
    type: Ready
  - lastTransitionTime: '2026-12-30T07:17:43Z'
    observedGeneration: 1
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
