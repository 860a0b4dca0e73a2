apiVersion: awsblueprints.io/v1alpha1
kind: EMRContainer
metadata:
  creationTimestamp: '2026-12-30T07:17:32Z'
  finalizers:
  - finalizer.apiextensions.crossplane.io
  generation: 3
  name: stuck-job
  namespace: stuck-job
  resourceVersion: '425'
  uid: 91ffe1b3-6f39-4bdd-a429-3aa705cec38f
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
    virtualClusterId: omw9ou4ibt03z25s9e26lx5eg
  permissionsBoundaryArn: arn:aws:iam::123456789012:policy/boundary
  resourceConfig:
    providerConfigName: stuck-job
    region: eu-west-1
  resourceRef:
    apiVersion: awsblueprints.io/v1alpha1
    kind: XEMRContainer
    name: stuck-job-g94b7
status:
  bucketArn: arn:aws:s3:::stuck-job-g94b7-72kjf
  bucketName: stuck-job-g94b7-72kjf
  conditions:
  - lastTransitionTime: '2026-12-30T07:17:32Z'
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
  - lastTransitionTime: '2026-12-30T07:17:32Z'
    message: Claim is waiting for composite resource to become Ready
    reason: Waiting
    status: 'False'
    type: Ready
---
apiVersion: awsblueprints.io/v1alpha1
kind: XEMRContainer
metadata:
  creationTimestamp: '2026-12-30T07:17:32Z'
  finalizers:
  - composite.apiextensions.crossplane.io
  generation: 19
  labels:
    crossplane.io/claim-name: stuck-job
    crossplane.io/claim-namespace: stuck-job
    crossplane.io/composite: stuck-job-g94b7
  name: stuck-job-g94b7
  resourceVersion: '485'
  uid: ef01009f-82f5-476c-b083-f14b541c3636
spec:
  claimRef:
    apiVersion: awsblueprints.io/v1alpha1
    kind: EMRContainer
    name: stuck-job
    namespace: stuck-job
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
    virtualClusterId: omw9ou4ibt03z25s9e26lx5eg
  permissionsBoundaryArn: arn:aws:iam::123456789012:policy/boundary
  resourceConfig:
    providerConfigName: stuck-job
    region: eu-west-1
  resourceRefs:
  - apiVersion: awsblueprints.io/v1alpha1
    kind: XIRSA
    name: stuck-job-g94b7-69ng7
  - apiVersion: awsblueprints.io/v1alpha1
    kind: XIAMPolicy
    name: stuck-job-g94b7-9w9nk
  - apiVersion: awsblueprints.io/v1alpha1
    kind: XIAMPolicy
    name: stuck-job-g94b7-8zvmt
  - apiVersion: awsblueprints.io/v1alpha1
    kind: XIAMPolicy
    name: stuck-job-g94b7-l97vd
  - apiVersion: s3.aws.crossplane.io/v1beta1
    kind: Bucket
    name: stuck-job-g94b7-72kjf
  - apiVersion: emrcontainers.aws.crossplane.io/v1alpha1
    kind: JobRun
    name: stuck-job-g94b7-djj2t
status:
  bucketArn: arn:aws:s3:::stuck-job-g94b7-72kjf
  bucketName: stuck-job-g94b7-72kjf
  conditions:
  - lastTransitionTime: '2026-12-30T07:17:32Z'
    message: 'Unsynced resources: irsa-role-only, job-run, read-policy, and 2 more'
    reason: ReconcileError
    status: 'False'
    type: Synced
  - lastTransitionTime: '2026-12-30T07:17:36Z'
    message: 'Unready resources: irsa-role-only, job-run, read-policy, and 2 more'
    reason: Creating
    status: 'False'
    type: Ready
---
apiVersion: s3.aws.crossplane.io/v1beta1
kind: Bucket
metadata:
  annotations:
    crossplane.io/composition-resource-name: s3-bucket
    crossplane.io/external-create-pending: '2026-12-30T07:17:33Z'
    crossplane.io/external-create-succeeded: '2026-12-30T07:17:34Z'
    crossplane.io/external-name: stuck-job-g94b7-72kjf
  creationTimestamp: '2026-12-30T07:17:32Z'
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: stuck-job-g94b7-
  generation: 1
  labels:
    crossplane.io/claim-name: stuck-job
    crossplane.io/claim-namespace: stuck-job
    crossplane.io/composite: stuck-job-g94b7
  name: stuck-job-g94b7-72kjf
  ownerReferences:
  - apiVersion: awsblueprints.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XEMRContainer
    name: stuck-job-g94b7
    uid: ef01009f-82f5-476c-b083-f14b541c3636
  resourceVersion: '481'
  uid: 24564b3c-e0fa-4f96-a034-55bbf7a2c49a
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
    name: stuck-job
status:
  atProvider:
    arn: arn:aws:s3:::stuck-job-g94b7-72kjf
  conditions:
  - lastTransitionTime: '2026-12-30T07:17:36Z'
    reason: Available
    status: 'True'
    type: Ready
  - lastTransitionTime: '2026-12-30T07:17:34Z'
    observedGeneration: 1
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
