# A cluster's composite and its resources, with version 1 of the ledger. Clusters hold such objects
# for ever, so this file is never edited or regenerated. A new format gets a new file beside it.
---
apiVersion: emr.crossplane.io/v1alpha1
kind: XEMRCluster
metadata:
  generation: 21
  name: orders-x7k2p
  uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
spec:
  applications:
  - Spark
  awsAccountID: "111122223333"
  bootstrapActions:
  - name: tools
    path: s3://sales-jobs/tools.sh
  claimRef:
    name: orders
    namespace: sales
  configurations:
  - classification: hive-site
    properties:
      EMR.secret@db.password: arn:aws:secretsmanager:eu-west-1:111122223333:secret:sales/db-Ab12Cd
  core:
    count: 2
    instanceType: r6i.xlarge
  launch: 4
  primary:
    instanceType: m6i.xlarge
  release: emr-7.5.0
  resourceConfig:
    region: eu-west-1
  resourceRefs:
  - apiVersion: iam.aws.upbound.io/v1beta1
    kind: RolePolicyAttachment
    name: orders-x7k2p-b77a064776aa-instance-policy
  - apiVersion: iam.aws.upbound.io/v1beta1
    kind: RolePolicyAttachment
    name: orders-x7k2p-b77a064776aa-service-5bed913c3a0e
  - apiVersion: iam.aws.upbound.io/v1beta1
    kind: RolePolicyAttachment
    name: orders-x7k2p-b77a064776aa-service-policy
  - apiVersion: cloudformation.aws.upbound.io/v1beta1
    kind: Stack
    name: orders-x7k2p-b77a064776aa-cluster4
  - apiVersion: iam.aws.upbound.io/v1beta1
    kind: Policy
    name: orders-x7k2p-b77a064776aa-instance
  - apiVersion: iam.aws.upbound.io/v1beta1
    kind: InstanceProfile
    name: orders-x7k2p-b77a064776aa-instance
  - apiVersion: iam.aws.upbound.io/v1beta1
    kind: Role
    name: orders-x7k2p-b77a064776aa-instance
  - apiVersion: s3.aws.upbound.io/v1beta2
    kind: Bucket
    name: orders-x7k2p-b77a064776aa
  - apiVersion: s3.aws.upbound.io/v1beta2
    kind: BucketServerSideEncryptionConfiguration
    name: orders-x7k2p-b77a064776aa-encryption
  - apiVersion: s3.aws.upbound.io/v1beta2
    kind: BucketOwnershipControls
    name: orders-x7k2p-b77a064776aa-ownership
  - apiVersion: s3.aws.upbound.io/v1beta1
    kind: BucketPublicAccessBlock
    name: orders-x7k2p-b77a064776aa-public-access
  - apiVersion: iam.aws.upbound.io/v1beta1
    kind: Policy
    name: orders-x7k2p-b77a064776aa-service
  - apiVersion: iam.aws.upbound.io/v1beta1
    kind: Role
    name: orders-x7k2p-b77a064776aa-service
  - apiVersion: cloudformation.aws.upbound.io/v1beta1
    kind: Stack
    name: orders-x7k2p-b77a064776aa-step4-606bae5c1d8c
  securityConfiguration:
    EncryptionConfiguration:
      EnableAtRestEncryption: false
  steps:
  - args:
    - spark-submit
    - s3://sales-jobs/load.py
    name: load
  subnetIds:
  - subnet-0a1b2c3d
  task:
  - instanceType: c6i.xlarge
    name: spot
    spot: true
status:
  cluster:
    id: j-STANDIN000004
    launch: 4
    primaryDns: standin000004.compute.internal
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
    reason: Applied
    status: "True"
    type: Applied
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Available
    status: "True"
    type: Ready
  launches:
  - ended: Suspended
    id: j-STANDIN000001
    launch: 1
    primaryDns: standin000001.compute.internal
  - ended: Replaced
    error: 'create failed: async create failed: ROLLBACK_COMPLETE: The subnet is full'
    launch: 2
  - ended: Replaced
    id: j-STANDIN000003
    launch: 3
    primaryDns: standin000003.compute.internal
  - id: j-STANDIN000004
    launch: 4
    primaryDns: standin000004.compute.internal
  logUri: s3://orders-x7k2p-b77a064776aa/logs/
  phase: Launched
  policyArns:
  - arn:aws:iam::111122223333:policy/orders-x7k2p-b77a064776aa-instance
  - arn:aws:iam::111122223333:policy/orders-x7k2p-b77a064776aa-service
  steps:
  - id: s-STANDIN000006
    name: load
    state: Submitted
  - name: broken
    state: Unknown
  - id: s-STANDIN000005
    name: old
    state: Submitted
---
apiVersion: s3.aws.upbound.io/v1beta2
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
  - apiVersion: emr.crossplane.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XEMRCluster
    name: orders-x7k2p
    uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
  uid: "00000000-0000-4000-8000-000000000003"
spec:
  deletionPolicy: Orphan
  forProvider:
    region: eu-west-1
  managementPolicies:
  - '*'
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
apiVersion: cloudformation.aws.upbound.io/v1beta1
kind: Stack
metadata:
  annotations:
    crossplane.io/composition-resource-name: cluster-4
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: arn:aws:cloudformation:eu-west-1:111122223333:stack/orders-x7k2p-b77a064776aa-cluster4/standin000004
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: orders-x7k2p-
  generation: 1
  labels:
    crossplane.io/claim-name: orders
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: orders-x7k2p
  name: orders-x7k2p-b77a064776aa-cluster4
  ownerReferences:
  - apiVersion: emr.crossplane.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XEMRCluster
    name: orders-x7k2p
    uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
  uid: "00000000-0000-4000-8000-000000000010"
spec:
  deletionPolicy: Delete
  forProvider:
    name: orders-x7k2p-b77a064776aa-cluster4
    onFailure: ROLLBACK
    policyBody: '{"Statement":[{"Action":"Update:*","Effect":"Allow","Principal":"*","Resource":"*"},{"Action":["Update:Replace","Update:Delete"],"Effect":"Deny","Principal":"*","Resource":"*"}]}'
    region: eu-west-1
    templateBody: '{"Outputs":{"ClusterId":{"Value":{"Ref":"Cluster"}},"PrimaryDns":{"Value":{"Fn::GetAtt":["Cluster","MasterPublicDNS"]}}},"Resources":{"Cluster":{"Properties":{"Applications":[{"Name":"Spark"}],"BootstrapActions":[{"Name":"tools","ScriptBootstrapAction":{"Path":"s3://sales-jobs/tools.sh"}}],"Configurations":[{"Classification":"hive-site","ConfigurationProperties":{"EMR.secret@db.password":"arn:aws:secretsmanager:eu-west-1:111122223333:secret:sales/db-Ab12Cd"}}],"Instances":{"CoreInstanceGroup":{"InstanceCount":2,"InstanceType":"r6i.xlarge","Market":"ON_DEMAND","Name":"core"},"Ec2SubnetId":"subnet-0a1b2c3d","KeepJobFlowAliveWhenNoSteps":true,"MasterInstanceGroup":{"InstanceCount":1,"InstanceType":"m6i.xlarge","Market":"ON_DEMAND","Name":"primary"},"TaskInstanceGroups":[{"InstanceCount":1,"InstanceType":"c6i.xlarge","Market":"SPOT","Name":"spot"}]},"JobFlowRole":"orders-x7k2p-b77a064776aa-instance","LogUri":"s3://orders-x7k2p-b77a064776aa/logs/","Name":"orders-x7k2p","ReleaseLabel":"emr-7.5.0","SecurityConfiguration":{"Ref":"Security"},"ServiceRole":"arn:aws:iam::111122223333:role/orders-x7k2p-b77a064776aa-service","Tags":[{"Key":"for-use-with-amazon-emr-managed-policies","Value":"true"}]},"Type":"AWS::EMR::Cluster"},"Security":{"Properties":{"SecurityConfiguration":"{\"EncryptionConfiguration\":{\"EnableAtRestEncryption\":false}}"},"Type":"AWS::EMR::SecurityConfiguration"}}}'
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    id: arn:aws:cloudformation:eu-west-1:111122223333:stack/orders-x7k2p-b77a064776aa-cluster4/standin000004
    outputs:
      ClusterId: j-STANDIN000004
      PrimaryDns: standin000004.compute.internal
    templateBody: '{"Outputs":{"ClusterId":{"Value":{"Ref":"Cluster"}},"PrimaryDns":{"Value":{"Fn::GetAtt":["Cluster","MasterPublicDNS"]}}},"Resources":{"Cluster":{"Properties":{"Applications":[{"Name":"Spark"}],"BootstrapActions":[{"Name":"tools","ScriptBootstrapAction":{"Path":"s3://sales-jobs/tools.sh"}}],"Configurations":[{"Classification":"hive-site","ConfigurationProperties":{"EMR.secret@db.password":"arn:aws:secretsmanager:eu-west-1:111122223333:secret:sales/db-Ab12Cd"}}],"Instances":{"CoreInstanceGroup":{"InstanceCount":2,"InstanceType":"r6i.xlarge","Market":"ON_DEMAND","Name":"core"},"Ec2SubnetId":"subnet-0a1b2c3d","KeepJobFlowAliveWhenNoSteps":true,"MasterInstanceGroup":{"InstanceCount":1,"InstanceType":"m6i.xlarge","Market":"ON_DEMAND","Name":"primary"},"TaskInstanceGroups":[{"InstanceCount":1,"InstanceType":"c6i.xlarge","Market":"SPOT","Name":"spot"}]},"JobFlowRole":"orders-x7k2p-b77a064776aa-instance","LogUri":"s3://orders-x7k2p-b77a064776aa/logs/","Name":"orders-x7k2p","ReleaseLabel":"emr-7.5.0","SecurityConfiguration":{"Ref":"Security"},"ServiceRole":"arn:aws:iam::111122223333:role/orders-x7k2p-b77a064776aa-service","Tags":[{"Key":"for-use-with-amazon-emr-managed-policies","Value":"true"}]},"Type":"AWS::EMR::Cluster"},"Security":{"Properties":{"SecurityConfiguration":"{\"EncryptionConfiguration\":{\"EnableAtRestEncryption\":false}}"},"Type":"AWS::EMR::SecurityConfiguration"}}}'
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
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Success
    status: "True"
    type: LastAsyncOperation
---
apiVersion: s3.aws.upbound.io/v1beta2
kind: BucketServerSideEncryptionConfiguration
metadata:
  annotations:
    crossplane.io/composition-resource-name: s3-bucket-encryption
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: orders-x7k2p-b77a064776aa-encryption
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: orders-x7k2p-
  generation: 1
  labels:
    crossplane.io/claim-name: orders
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: orders-x7k2p
  name: orders-x7k2p-b77a064776aa-encryption
  ownerReferences:
  - apiVersion: emr.crossplane.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XEMRCluster
    name: orders-x7k2p
    uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
  uid: "00000000-0000-4000-8000-000000000008"
spec:
  deletionPolicy: Orphan
  forProvider:
    bucket: orders-x7k2p-b77a064776aa
    region: eu-west-1
    rule:
    - applyServerSideEncryptionByDefault:
        sseAlgorithm: AES256
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    id: orders-x7k2p-b77a064776aa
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
apiVersion: iam.aws.upbound.io/v1beta1
kind: InstanceProfile
metadata:
  annotations:
    crossplane.io/composition-resource-name: instance-profile
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: orders-x7k2p-b77a064776aa-instance
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: orders-x7k2p-
  generation: 2
  labels:
    crossplane.io/claim-name: orders
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: orders-x7k2p
  name: orders-x7k2p-b77a064776aa-instance
  ownerReferences:
  - apiVersion: emr.crossplane.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XEMRCluster
    name: orders-x7k2p
    uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
  uid: "00000000-0000-4000-8000-000000000007"
spec:
  deletionPolicy: Delete
  forProvider:
    path: /
    role: orders-x7k2p-b77a064776aa-instance
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:iam::111122223333:instance-profile/orders-x7k2p-b77a064776aa-instance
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
apiVersion: iam.aws.upbound.io/v1beta1
kind: Policy
metadata:
  annotations:
    crossplane.io/composition-resource-name: instance-policy
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: orders-x7k2p-b77a064776aa-instance
    emr.fn.crossplane.io/launches: >-
      {"version":1,"launches":[{"launch":1,"id":"j-STANDIN000001","primaryDns":"standin000001.compute.internal","ended":"Suspended"},{"launch":2,"error":"create
      failed: async create failed: ROLLBACK_COMPLETE: The subnet is
      full","ended":"Replaced"},{"launch":3,"id":"j-STANDIN000003","primaryDns":"standin000003.compute.internal","ended":"Replaced"},{"launch":4,"id":"j-STANDIN000004","primaryDns":"standin000004.compute.internal"}]}
    emr.fn.crossplane.io/steps: '{"version":1,"steps":[{"launch":4,"name":"broken","state":"Unknown","fingerprint":"71e4"},{"launch":4,"name":"load","id":"s-STANDIN000006","state":"Submitted","fingerprint":"1a97"},{"launch":4,"name":"old","id":"s-STANDIN000005","state":"Submitted","fingerprint":"e673"}]}'
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: orders-x7k2p-
  generation: 4
  labels:
    crossplane.io/claim-name: orders
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: orders-x7k2p
  name: orders-x7k2p-b77a064776aa-instance
  ownerReferences:
  - apiVersion: emr.crossplane.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XEMRCluster
    name: orders-x7k2p
    uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
  uid: "00000000-0000-4000-8000-000000000001"
spec:
  deletionPolicy: Delete
  forProvider:
    path: /
    policy: '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":["s3:AbortMultipartUpload","s3:DeleteObject","s3:ListMultipartUploadParts","s3:PutObject"],"Resource":["arn:aws:s3:::orders-x7k2p-b77a064776aa/logs/*","arn:aws:s3:::orders-x7k2p-b77a064776aa/logs_$folder$"]},{"Effect":"Allow","Action":["s3:GetObject"],"Resource":["arn:aws:s3:::orders-x7k2p-b77a064776aa/logs","arn:aws:s3:::orders-x7k2p-b77a064776aa/logs/*","arn:aws:s3:::orders-x7k2p-b77a064776aa/logs_$folder$","arn:aws:s3:::sales-jobs/load.py","arn:aws:s3:::sales-jobs/tools.sh"]},{"Effect":"Allow","Action":["s3:ListBucket"],"Resource":["arn:aws:s3:::orders-x7k2p-b77a064776aa"],"Condition":{"StringLike":{"s3:prefix":["logs/*"]}}},{"Effect":"Allow","Action":["s3:ListBucketMultipartUploads"],"Resource":["arn:aws:s3:::orders-x7k2p-b77a064776aa"]}]}'
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:iam::111122223333:policy/orders-x7k2p-b77a064776aa-instance
  conditions:
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    observedGeneration: 4
    reason: ReconcileSuccess
    status: "True"
    type: Synced
---
apiVersion: iam.aws.upbound.io/v1beta1
kind: Role
metadata:
  annotations:
    crossplane.io/composition-resource-name: instance-role
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: orders-x7k2p-b77a064776aa-instance
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: orders-x7k2p-
  generation: 2
  labels:
    crossplane.io/claim-name: orders
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: orders-x7k2p
  name: orders-x7k2p-b77a064776aa-instance
  ownerReferences:
  - apiVersion: emr.crossplane.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XEMRCluster
    name: orders-x7k2p
    uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
  uid: "00000000-0000-4000-8000-000000000002"
spec:
  deletionPolicy: Delete
  forProvider:
    assumeRolePolicy: '{"Version":"2012-10-17","Statement":[{"Action":"sts:AssumeRole","Effect":"Allow","Principal":{"Service":"ec2.amazonaws.com"}}]}'
    maxSessionDuration: 3600
    path: /
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:iam::111122223333:role/orders-x7k2p-b77a064776aa-instance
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
apiVersion: iam.aws.upbound.io/v1beta1
kind: RolePolicyAttachment
metadata:
  annotations:
    crossplane.io/composition-resource-name: attachment-instance-policy
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: orders-x7k2p-b77a064776aa-instance-policy
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: orders-x7k2p-
  generation: 1
  labels:
    crossplane.io/claim-name: orders
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: orders-x7k2p
  name: orders-x7k2p-b77a064776aa-instance-policy
  ownerReferences:
  - apiVersion: emr.crossplane.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XEMRCluster
    name: orders-x7k2p
    uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
  uid: "00000000-0000-4000-8000-000000000005"
spec:
  deletionPolicy: Delete
  forProvider:
    policyArn: arn:aws:iam::111122223333:policy/orders-x7k2p-b77a064776aa-instance
    role: orders-x7k2p-b77a064776aa-instance
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    attachedPolicyArn: arn:aws:iam::111122223333:policy/orders-x7k2p-b77a064776aa-instance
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
apiVersion: s3.aws.upbound.io/v1beta2
kind: BucketOwnershipControls
metadata:
  annotations:
    crossplane.io/composition-resource-name: s3-bucket-ownership
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: orders-x7k2p-b77a064776aa-ownership
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: orders-x7k2p-
  generation: 1
  labels:
    crossplane.io/claim-name: orders
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: orders-x7k2p
  name: orders-x7k2p-b77a064776aa-ownership
  ownerReferences:
  - apiVersion: emr.crossplane.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XEMRCluster
    name: orders-x7k2p
    uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
  uid: "00000000-0000-4000-8000-000000000009"
spec:
  deletionPolicy: Orphan
  forProvider:
    bucket: orders-x7k2p-b77a064776aa
    region: eu-west-1
    rule:
      objectOwnership: BucketOwnerEnforced
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    id: orders-x7k2p-b77a064776aa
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
apiVersion: s3.aws.upbound.io/v1beta1
kind: BucketPublicAccessBlock
metadata:
  annotations:
    crossplane.io/composition-resource-name: s3-bucket-public-access
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: orders-x7k2p-b77a064776aa-public-access
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: orders-x7k2p-
  generation: 1
  labels:
    crossplane.io/claim-name: orders
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: orders-x7k2p
  name: orders-x7k2p-b77a064776aa-public-access
  ownerReferences:
  - apiVersion: emr.crossplane.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XEMRCluster
    name: orders-x7k2p
    uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
  uid: 00000000-0000-4000-8000-00000000000a
spec:
  deletionPolicy: Orphan
  forProvider:
    blockPublicAcls: true
    blockPublicPolicy: true
    bucket: orders-x7k2p-b77a064776aa
    ignorePublicAcls: true
    region: eu-west-1
    restrictPublicBuckets: true
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    id: orders-x7k2p-b77a064776aa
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
apiVersion: iam.aws.upbound.io/v1beta1
kind: Policy
metadata:
  annotations:
    crossplane.io/composition-resource-name: service-policy
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: orders-x7k2p-b77a064776aa-service
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: orders-x7k2p-
  generation: 2
  labels:
    crossplane.io/claim-name: orders
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: orders-x7k2p
  name: orders-x7k2p-b77a064776aa-service
  ownerReferences:
  - apiVersion: emr.crossplane.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XEMRCluster
    name: orders-x7k2p
    uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
  uid: 00000000-0000-4000-8000-00000000000b
spec:
  deletionPolicy: Delete
  forProvider:
    path: /
    policy: '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":["iam:PassRole"],"Resource":["arn:aws:iam::111122223333:role/orders-x7k2p-b77a064776aa-instance"]},{"Effect":"Allow","Action":["secretsmanager:GetSecretValue"],"Resource":["arn:aws:secretsmanager:eu-west-1:111122223333:secret:sales/db-Ab12Cd"]}]}'
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:iam::111122223333:policy/orders-x7k2p-b77a064776aa-service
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
apiVersion: iam.aws.upbound.io/v1beta1
kind: Role
metadata:
  annotations:
    crossplane.io/composition-resource-name: service-role
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: orders-x7k2p-b77a064776aa-service
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: orders-x7k2p-
  generation: 2
  labels:
    crossplane.io/claim-name: orders
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: orders-x7k2p
  name: orders-x7k2p-b77a064776aa-service
  ownerReferences:
  - apiVersion: emr.crossplane.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XEMRCluster
    name: orders-x7k2p
    uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
  uid: "00000000-0000-4000-8000-000000000004"
spec:
  deletionPolicy: Delete
  forProvider:
    assumeRolePolicy: '{"Version":"2012-10-17","Statement":[{"Action":"sts:AssumeRole","Condition":{"ArnLike":{"aws:SourceArn":["arn:aws:elasticmapreduce:eu-west-1:111122223333:*"]},"StringEquals":{"aws:SourceAccount":"111122223333"}},"Effect":"Allow","Principal":{"Service":"elasticmapreduce.amazonaws.com"}}]}'
    maxSessionDuration: 3600
    path: /
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:iam::111122223333:role/orders-x7k2p-b77a064776aa-service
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
apiVersion: iam.aws.upbound.io/v1beta1
kind: RolePolicyAttachment
metadata:
  annotations:
    crossplane.io/composition-resource-name: attachment-service-5bed913c3a0e
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: orders-x7k2p-b77a064776aa-service-5bed913c3a0e
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: orders-x7k2p-
  generation: 1
  labels:
    crossplane.io/claim-name: orders
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: orders-x7k2p
  name: orders-x7k2p-b77a064776aa-service-5bed913c3a0e
  ownerReferences:
  - apiVersion: emr.crossplane.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XEMRCluster
    name: orders-x7k2p
    uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
  uid: "00000000-0000-4000-8000-000000000006"
spec:
  deletionPolicy: Delete
  forProvider:
    policyArn: arn:aws:iam::aws:policy/service-role/AmazonEMRServicePolicy_v2
    role: orders-x7k2p-b77a064776aa-service
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    attachedPolicyArn: arn:aws:iam::aws:policy/service-role/AmazonEMRServicePolicy_v2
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
apiVersion: iam.aws.upbound.io/v1beta1
kind: RolePolicyAttachment
metadata:
  annotations:
    crossplane.io/composition-resource-name: attachment-service-policy
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: orders-x7k2p-b77a064776aa-service-policy
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: orders-x7k2p-
  generation: 1
  labels:
    crossplane.io/claim-name: orders
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: orders-x7k2p
  name: orders-x7k2p-b77a064776aa-service-policy
  ownerReferences:
  - apiVersion: emr.crossplane.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XEMRCluster
    name: orders-x7k2p
    uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
  uid: 00000000-0000-4000-8000-00000000000c
spec:
  deletionPolicy: Delete
  forProvider:
    policyArn: arn:aws:iam::111122223333:policy/orders-x7k2p-b77a064776aa-service
    role: orders-x7k2p-b77a064776aa-service
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    attachedPolicyArn: arn:aws:iam::111122223333:policy/orders-x7k2p-b77a064776aa-service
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
apiVersion: cloudformation.aws.upbound.io/v1beta1
kind: Stack
metadata:
  annotations:
    crossplane.io/composition-resource-name: step-4-load
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: arn:aws:cloudformation:eu-west-1:111122223333:stack/orders-x7k2p-b77a064776aa-step4-606bae5c1d8c/standin000006
  finalizers:
  - finalizer.managedresource.crossplane.io
  generateName: orders-x7k2p-
  generation: 2
  labels:
    crossplane.io/claim-name: orders
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: orders-x7k2p
  name: orders-x7k2p-b77a064776aa-step4-606bae5c1d8c
  ownerReferences:
  - apiVersion: emr.crossplane.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XEMRCluster
    name: orders-x7k2p
    uid: 6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03
  uid: "00000000-0000-4000-8000-000000000012"
spec:
  deletionPolicy: Delete
  forProvider:
    name: orders-x7k2p-b77a064776aa-step4-606bae5c1d8c
    onFailure: ROLLBACK
    policyBody: '{"Statement":[{"Action":"Update:*","Effect":"Allow","Principal":"*","Resource":"*"},{"Action":["Update:Replace","Update:Delete"],"Effect":"Deny","Principal":"*","Resource":"*"}]}'
    region: eu-west-1
    templateBody: '{"Outputs":{"StepId":{"Value":{"Ref":"Step"}}},"Resources":{"Step":{"Properties":{"ActionOnFailure":"CONTINUE","HadoopJarStep":{"Args":["spark-submit","s3://sales-jobs/load.py"],"Jar":"command-runner.jar"},"JobFlowId":"j-STANDIN000004","Name":"load"},"Type":"AWS::EMR::Step"}}}'
  managementPolicies:
  - Observe
  - Delete
  providerConfigRef:
    name: default
status:
  atProvider:
    id: arn:aws:cloudformation:eu-west-1:111122223333:stack/orders-x7k2p-b77a064776aa-step4-606bae5c1d8c/standin000006
    outputs:
      StepId: s-STANDIN000006
    templateBody: '{"Outputs":{"StepId":{"Value":{"Ref":"Step"}}},"Resources":{"Step":{"Properties":{"ActionOnFailure":"CONTINUE","HadoopJarStep":{"Args":["spark-submit","s3://sales-jobs/load.py"],"Jar":"command-runner.jar"},"JobFlowId":"j-STANDIN000004","Name":"load"},"Type":"AWS::EMR::Step"}}}'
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
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Success
    status: "True"
    type: LastAsyncOperation
