# A made-up claim with a running job, in the keys and kinds of awslabs/crossplane-on-eks.
apiVersion: v1
items:
- apiVersion: awsblueprints.io/v1alpha1
  kind: XEMRContainer
  metadata:
    name: orders-x7k2p
    uid: uid-x7k2p
    labels: {crossplane.io/claim-name: orders, crossplane.io/claim-namespace: sales, crossplane.io/composite: orders-x7k2p}
  spec:
    claimRef: {apiVersion: awsblueprints.io/v1alpha1, kind: EMRContainer, name: orders, namespace: sales}
    compositionRef: {name: job-run.emr-containers.awsblueprints.io}
    eksOIDC: oidc.eks.eu-west-1.amazonaws.com/id/5A1E5
    resourceConfig:
      providerConfigName: default
      region: eu-west-1
      tags:
      - {key: team, value: sales}
    jobParams: {release: emr-6.4.0-latest, sparkEntryPoint: 's3://sales-jobs/orders.py', sparkSubmitParameters: --conf spark.executor.instances=2, virtualClusterId: salescluster}
    resourceRefs:
    - {apiVersion: s3.aws.crossplane.io/v1beta1, kind: Bucket, name: orders-x7k2p-bucket}
    - {apiVersion: emrcontainers.aws.crossplane.io/v1alpha1, kind: JobRun, name: orders-x7k2p-job}
    - {apiVersion: awsblueprints.io/v1alpha1, kind: XIRSA, name: orders-x7k2p-irsa}
    - {apiVersion: awsblueprints.io/v1alpha1, kind: XIAMPolicy, name: orders-x7k2p-entry}
    - {apiVersion: awsblueprints.io/v1alpha1, kind: XIAMPolicy, name: orders-x7k2p-read}
    - {apiVersion: awsblueprints.io/v1alpha1, kind: XIAMPolicy, name: orders-x7k2p-write}
  status:
    accountId: '111122223333'
    bucketName: orders-x7k2p-bucket
    bucketArn: arn:aws:s3:::orders-x7k2p-bucket
    roleName: orders-x7k2p-role
    roleArn: arn:aws:iam::111122223333:role/orders-x7k2p-role
    conditions:
    - {type: Ready, status: 'True', reason: Available}
    - {type: Synced, status: 'True', reason: ReconcileSuccess}
- apiVersion: s3.aws.crossplane.io/v1beta1
  kind: Bucket
  metadata:
    name: orders-x7k2p-bucket
    annotations: {crossplane.io/composition-resource-name: s3-bucket, crossplane.io/external-name: orders-x7k2p-bucket}
    ownerReferences:
    - {kind: XEMRContainer, name: orders-x7k2p, uid: uid-x7k2p, controller: true}
  spec:
    deletionPolicy: Orphan
    forProvider: {acl: private, locationConstraint: eu-west-1}
  status:
    atProvider: {arn: 'arn:aws:s3:::orders-x7k2p-bucket'}
    conditions:
    - {type: Ready, status: 'True', reason: Available}
    - {type: Synced, status: 'True', reason: ReconcileSuccess}
- apiVersion: emrcontainers.aws.crossplane.io/v1alpha1
  kind: JobRun
  metadata:
    name: orders-x7k2p-job
    annotations: {crossplane.io/composition-resource-name: job-run, crossplane.io/external-name: 000000031upstream01}
    ownerReferences:
    - {kind: XEMRContainer, name: orders-x7k2p, uid: uid-x7k2p, controller: true}
  spec:
    deletionPolicy: Delete
    forProvider:
      region: eu-west-1
      virtualClusterId: salescluster
      executionRoleARN: arn:aws:iam::111122223333:role/orders-x7k2p-role
      releaseLabel: emr-6.4.0-latest
      jobDriver:
        sparkSubmitJobDriver:
          entryPoint: s3://sales-jobs/orders.py
          entryPointArguments: ['s3://orders-x7k2p-bucket/job_output']
          sparkSubmitParameters: --conf spark.executor.instances=2
  status:
    atProvider: {id: 000000031upstream01, state: RUNNING}
    conditions:
    - {type: Ready, status: 'True', reason: Available}
    - {type: Synced, status: 'True', reason: ReconcileSuccess}
- apiVersion: awsblueprints.io/v1alpha1
  kind: XIRSA
  metadata:
    name: orders-x7k2p-irsa
    uid: uid-irsa
    labels: {crossplane.io/claim-name: orders, crossplane.io/claim-namespace: sales, crossplane.io/composite: orders-x7k2p}
    annotations: {crossplane.io/composition-resource-name: irsa-role-only}
    ownerReferences:
    - {kind: XEMRContainer, name: orders-x7k2p, uid: uid-x7k2p, controller: true}
  spec:
    compositionRef: {name: irsa-role-only.awsblueprints.io}
    compositionSelector:
      matchLabels: {awsblueprints.io/environment: dev, awsblueprints.io/type: role-only}
    awsAccountID: '111122223333'
    eksOIDC: oidc.eks.eu-west-1.amazonaws.com/id/5A1E5
    serviceAccountName: emr-containers*
    resourceConfig:
      providerConfigName: default
      region: eu-west-1
      tags:
      - {key: team, value: sales}
    resourceRefs:
    - {apiVersion: iam.aws.crossplane.io/v1beta1, kind: Role, name: orders-x7k2p-role}
  status:
    roleName: orders-x7k2p-role
    roleArn: arn:aws:iam::111122223333:role/orders-x7k2p-role
    conditions:
    - {type: Ready, status: 'True', reason: Available}
    - {type: Synced, status: 'True', reason: ReconcileSuccess}
- apiVersion: iam.aws.crossplane.io/v1beta1
  kind: Role
  metadata:
    name: orders-x7k2p-role
    annotations: {crossplane.io/composition-resource-name: iam-role, crossplane.io/external-name: orders-x7k2p-role}
    ownerReferences:
    - {kind: XIRSA, name: orders-x7k2p-irsa, uid: uid-irsa, controller: true}
  spec:
    deletionPolicy: Delete
    forProvider: {assumeRolePolicyDocument: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Principal": {"Federated": "arn:aws:iam::111122223333:oidc-provider/oidc.eks.eu-west-1.amazonaws.com/id/5A1E5"}, "Action": "sts:AssumeRoleWithWebIdentity", "Condition": {"StringLike": {"oidc.eks.eu-west-1.amazonaws.com/id/5A1E5:sub": "system:serviceaccount:sales:emr-containers*"}}}]}', maxSessionDuration: 3600,
      path: /}
  status:
    atProvider: {arn: 'arn:aws:iam::111122223333:role/orders-x7k2p-role'}
    conditions:
    - {type: Ready, status: 'True', reason: Available}
    - {type: Synced, status: 'True', reason: ReconcileSuccess}
- apiVersion: awsblueprints.io/v1alpha1
  kind: XIAMPolicy
  metadata:
    name: orders-x7k2p-entry
    uid: uid-entry
    labels: {crossplane.io/claim-name: orders, crossplane.io/claim-namespace: sales, crossplane.io/composite: orders-x7k2p}
    annotations: {crossplane.io/composition-resource-name: read-policy-entrypoint}
    ownerReferences:
    - {kind: XEMRContainer, name: orders-x7k2p, uid: uid-x7k2p, controller: true}
  spec:
    compositionRef: {name: read-s3.iampolicy.awsblueprints.io}
    compositionSelector:
      matchLabels: {iam.awsblueprints.io/attach-policy: 'true', iam.awsblueprints.io/policy-type: read, iam.awsblueprints.io/service: s3-bucket}
    resourceArn: arn:aws:s3:::sales-jobs
    roleName: orders-x7k2p-role
    resourceConfig:
      providerConfigName: default
      region: eu-west-1
      tags:
      - {key: team, value: sales}
    resourceRefs:
    - {apiVersion: iam.aws.crossplane.io/v1beta1, kind: Policy, name: orders-x7k2p-entry-policy}
    - {apiVersion: iam.aws.crossplane.io/v1beta1, kind: RolePolicyAttachment, name: orders-x7k2p-entry-attachment}
  status:
    policyArn: arn:aws:iam::111122223333:policy/orders-x7k2p-entry-s3-bucket-read
    conditions:
    - {type: Ready, status: 'True', reason: Available}
    - {type: Synced, status: 'True', reason: ReconcileSuccess}
- apiVersion: iam.aws.crossplane.io/v1beta1
  kind: Policy
  metadata:
    name: orders-x7k2p-entry-policy
    annotations: {crossplane.io/composition-resource-name: read-policy, crossplane.io/external-name: 'arn:aws:iam::111122223333:policy/orders-x7k2p-entry-s3-bucket-read'}
    ownerReferences:
    - {kind: XIAMPolicy, name: orders-x7k2p-entry, uid: uid-entry, controller: true}
  spec:
    deletionPolicy: Delete
    forProvider:
      name: orders-x7k2p-entry-s3-bucket-read
      document: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": ["s3:GetObject", "s3:ListBucket", "s3:GetBucketLocation", "s3:GetObjectVersion", "s3:GetLifecycleConfiguration"], "Resource": ["arn:aws:s3:::sales-jobs", "arn:aws:s3:::sales-jobs/*"]}]}'
      tags:
      - {key: team, value: sales}
  status:
    atProvider: {arn: 'arn:aws:iam::111122223333:policy/orders-x7k2p-entry-s3-bucket-read'}
    conditions:
    - {type: Ready, status: 'True', reason: Available}
    - {type: Synced, status: 'True', reason: ReconcileSuccess}
- apiVersion: iam.aws.crossplane.io/v1beta1
  kind: RolePolicyAttachment
  metadata:
    name: orders-x7k2p-entry-attachment
    annotations: {crossplane.io/composition-resource-name: policy-attachment}
    ownerReferences:
    - {kind: XIAMPolicy, name: orders-x7k2p-entry, uid: uid-entry, controller: true}
  spec:
    deletionPolicy: Delete
    forProvider:
      roleName: orders-x7k2p-role
      policyArn: arn:aws:iam::111122223333:policy/orders-x7k2p-entry-s3-bucket-read
      policyArnSelector: {matchControllerRef: true}
  status:
    atProvider: {attachedPolicyArn: 'arn:aws:iam::111122223333:policy/orders-x7k2p-entry-s3-bucket-read'}
    conditions:
    - {type: Ready, status: 'True', reason: Available}
    - {type: Synced, status: 'True', reason: ReconcileSuccess}
- apiVersion: awsblueprints.io/v1alpha1
  kind: XIAMPolicy
  metadata:
    name: orders-x7k2p-read
    uid: uid-read
    labels: {crossplane.io/claim-name: orders, crossplane.io/claim-namespace: sales, crossplane.io/composite: orders-x7k2p}
    annotations: {crossplane.io/composition-resource-name: read-policy}
    ownerReferences:
    - {kind: XEMRContainer, name: orders-x7k2p, uid: uid-x7k2p, controller: true}
  spec:
    compositionRef: {name: read-s3.iampolicy.awsblueprints.io}
    compositionSelector:
      matchLabels: {iam.awsblueprints.io/attach-policy: 'true', iam.awsblueprints.io/policy-type: read, iam.awsblueprints.io/service: s3-bucket}
    resourceArn: arn:aws:s3:::orders-x7k2p-bucket
    roleName: orders-x7k2p-role
    resourceConfig:
      providerConfigName: default
      region: eu-west-1
      tags:
      - {key: team, value: sales}
    resourceRefs:
    - {apiVersion: iam.aws.crossplane.io/v1beta1, kind: Policy, name: orders-x7k2p-read-policy}
    - {apiVersion: iam.aws.crossplane.io/v1beta1, kind: RolePolicyAttachment, name: orders-x7k2p-read-attachment}
  status:
    policyArn: arn:aws:iam::111122223333:policy/orders-x7k2p-read-s3-bucket-read
    conditions:
    - {type: Ready, status: 'True', reason: Available}
    - {type: Synced, status: 'True', reason: ReconcileSuccess}
- apiVersion: iam.aws.crossplane.io/v1beta1
  kind: Policy
  metadata:
    name: orders-x7k2p-read-policy
    annotations: {crossplane.io/composition-resource-name: read-policy, crossplane.io/external-name: 'arn:aws:iam::111122223333:policy/orders-x7k2p-read-s3-bucket-read'}
    ownerReferences:
    - {kind: XIAMPolicy, name: orders-x7k2p-read, uid: uid-read, controller: true}
  spec:
    deletionPolicy: Delete
    forProvider:
      name: orders-x7k2p-read-s3-bucket-read
      document: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": ["s3:GetObject", "s3:ListBucket", "s3:GetBucketLocation", "s3:GetObjectVersion", "s3:GetLifecycleConfiguration"], "Resource": ["arn:aws:s3:::orders-x7k2p-bucket", "arn:aws:s3:::orders-x7k2p-bucket/*"]}]}'
      tags:
      - {key: team, value: sales}
  status:
    atProvider: {arn: 'arn:aws:iam::111122223333:policy/orders-x7k2p-read-s3-bucket-read'}
    conditions:
    - {type: Ready, status: 'True', reason: Available}
    - {type: Synced, status: 'True', reason: ReconcileSuccess}
- apiVersion: iam.aws.crossplane.io/v1beta1
  kind: RolePolicyAttachment
  metadata:
    name: orders-x7k2p-read-attachment
    annotations: {crossplane.io/composition-resource-name: policy-attachment}
    ownerReferences:
    - {kind: XIAMPolicy, name: orders-x7k2p-read, uid: uid-read, controller: true}
  spec:
    deletionPolicy: Delete
    forProvider:
      roleName: orders-x7k2p-role
      policyArn: arn:aws:iam::111122223333:policy/orders-x7k2p-read-s3-bucket-read
      policyArnSelector: {matchControllerRef: true}
  status:
    atProvider: {attachedPolicyArn: 'arn:aws:iam::111122223333:policy/orders-x7k2p-read-s3-bucket-read'}
    conditions:
    - {type: Ready, status: 'True', reason: Available}
    - {type: Synced, status: 'True', reason: ReconcileSuccess}
- apiVersion: awsblueprints.io/v1alpha1
  kind: XIAMPolicy
  metadata:
    name: orders-x7k2p-write
    uid: uid-write
    labels: {crossplane.io/claim-name: orders, crossplane.io/claim-namespace: sales, crossplane.io/composite: orders-x7k2p}
    annotations: {crossplane.io/composition-resource-name: write-policy}
    ownerReferences:
    - {kind: XEMRContainer, name: orders-x7k2p, uid: uid-x7k2p, controller: true}
  spec:
    compositionRef: {name: write-s3.iampolicy.awsblueprints.io}
    compositionSelector:
      matchLabels: {iam.awsblueprints.io/attach-policy: 'true', iam.awsblueprints.io/policy-type: write, iam.awsblueprints.io/service: s3-bucket}
    resourceArn: arn:aws:s3:::orders-x7k2p-bucket
    roleName: orders-x7k2p-role
    resourceConfig:
      providerConfigName: default
      region: eu-west-1
      tags:
      - {key: team, value: sales}
    resourceRefs:
    - {apiVersion: iam.aws.crossplane.io/v1beta1, kind: Policy, name: orders-x7k2p-write-policy}
    - {apiVersion: iam.aws.crossplane.io/v1beta1, kind: RolePolicyAttachment, name: orders-x7k2p-write-attachment}
  status:
    policyArn: arn:aws:iam::111122223333:policy/orders-x7k2p-write-s3-bucket-write
    conditions:
    - {type: Ready, status: 'True', reason: Available}
    - {type: Synced, status: 'True', reason: ReconcileSuccess}
- apiVersion: iam.aws.crossplane.io/v1beta1
  kind: Policy
  metadata:
    name: orders-x7k2p-write-policy
    annotations: {crossplane.io/composition-resource-name: write-policy, crossplane.io/external-name: 'arn:aws:iam::111122223333:policy/orders-x7k2p-write-s3-bucket-write'}
    ownerReferences:
    - {kind: XIAMPolicy, name: orders-x7k2p-write, uid: uid-write, controller: true}
  spec:
    deletionPolicy: Delete
    forProvider:
      name: orders-x7k2p-write-s3-bucket-write
      document: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": ["s3:PutObject", "s3:PutObjectAcl", "s3:PutLifecycleConfiguration", "s3:DeleteObject"], "Resource": ["arn:aws:s3:::orders-x7k2p-bucket", "arn:aws:s3:::orders-x7k2p-bucket/*"]}]}'
      tags:
      - {key: team, value: sales}
  status:
    atProvider: {arn: 'arn:aws:iam::111122223333:policy/orders-x7k2p-write-s3-bucket-write'}
    conditions:
    - {type: Ready, status: 'True', reason: Available}
    - {type: Synced, status: 'True', reason: ReconcileSuccess}
- apiVersion: iam.aws.crossplane.io/v1beta1
  kind: RolePolicyAttachment
  metadata:
    name: orders-x7k2p-write-attachment
    annotations: {crossplane.io/composition-resource-name: policy-attachment}
    ownerReferences:
    - {kind: XIAMPolicy, name: orders-x7k2p-write, uid: uid-write, controller: true}
  spec:
    deletionPolicy: Delete
    forProvider:
      roleName: orders-x7k2p-role
      policyArn: arn:aws:iam::111122223333:policy/orders-x7k2p-write-s3-bucket-write
      policyArnSelector: {matchControllerRef: true}
  status:
    atProvider: {attachedPolicyArn: 'arn:aws:iam::111122223333:policy/orders-x7k2p-write-s3-bucket-write'}
    conditions:
    - {type: Ready, status: 'True', reason: Available}
    - {type: Synced, status: 'True', reason: ReconcileSuccess}
kind: List
