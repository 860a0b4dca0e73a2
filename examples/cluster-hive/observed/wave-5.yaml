# Generated from claim.yaml and settings.yaml by `UPDATE=1 cargo test`.
apiVersion: iam.aws.upbound.io/v1beta1
kind: RolePolicyAttachment
metadata:
  annotations:
    crossplane.io/composition-resource-name: attachment-instance-policy
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: warehouse-48ab2c29bf2b-instance-policy
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    crossplane.io/claim-name: warehouse
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: warehouse
  name: warehouse-48ab2c29bf2b-instance-policy
spec:
  deletionPolicy: Orphan
  forProvider:
    policyArn: arn:aws:iam::111122223333:policy/warehouse-48ab2c29bf2b-instance
    role: warehouse-48ab2c29bf2b-instance
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    attachedPolicyArn: arn:aws:iam::111122223333:policy/warehouse-48ab2c29bf2b-instance
  conditions:
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Success
    status: "True"
    type: LastAsyncOperation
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
    crossplane.io/composition-resource-name: attachment-service-5bed913c3a0e
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: warehouse-48ab2c29bf2b-service-5bed913c3a0e
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    crossplane.io/claim-name: warehouse
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: warehouse
  name: warehouse-48ab2c29bf2b-service-5bed913c3a0e
spec:
  deletionPolicy: Orphan
  forProvider:
    policyArn: arn:aws:iam::aws:policy/service-role/AmazonEMRServicePolicy_v2
    role: warehouse-48ab2c29bf2b-service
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
    reason: Success
    status: "True"
    type: LastAsyncOperation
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
    crossplane.io/external-name: warehouse-48ab2c29bf2b-service-policy
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    crossplane.io/claim-name: warehouse
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: warehouse
  name: warehouse-48ab2c29bf2b-service-policy
spec:
  deletionPolicy: Orphan
  forProvider:
    policyArn: arn:aws:iam::111122223333:policy/warehouse-48ab2c29bf2b-service
    role: warehouse-48ab2c29bf2b-service
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    attachedPolicyArn: arn:aws:iam::111122223333:policy/warehouse-48ab2c29bf2b-service
  conditions:
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Success
    status: "True"
    type: LastAsyncOperation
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
    crossplane.io/composition-resource-name: cluster-1
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: arn:aws:cloudformation:eu-west-1:111122223333:stack/warehouse-48ab2c29bf2b-cluster1/standin000001
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    crossplane.io/claim-name: warehouse
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: warehouse
  name: warehouse-48ab2c29bf2b-cluster1
spec:
  deletionPolicy: Orphan
  forProvider:
    name: warehouse-48ab2c29bf2b-cluster1
    onFailure: ROLLBACK
    policyBody: '{"Statement":[{"Action":"Update:*","Effect":"Allow","Principal":"*","Resource":"*"},{"Action":["Update:Replace","Update:Delete"],"Effect":"Deny","Principal":"*","Resource":"*"}]}'
    region: eu-west-1
    templateBody: '{"Outputs":{"ClusterId":{"Value":{"Ref":"Cluster"}},"PrimaryDns":{"Value":{"Fn::GetAtt":["Cluster","MasterPublicDNS"]}}},"Resources":{"Cluster":{"Properties":{"Applications":[{"Name":"Hadoop"},{"Name":"Hive"},{"Name":"Tez"}],"Configurations":[{"Classification":"hive-site","ConfigurationProperties":{"EMR.secret@javax.jdo.option.ConnectionPassword":"arn:aws:secretsmanager:eu-west-1:111122223333:secret:sales/metastore-Ab12Cd","hive.metastore.warehouse.dir":"s3://sales-warehouse/hive/","javax.jdo.option.ConnectionDriverName":"org.mariadb.jdbc.Driver","javax.jdo.option.ConnectionURL":"jdbc:mysql://metastore.example.com:3306/hive","javax.jdo.option.ConnectionUserName":"hive"}},{"Classification":"hive-env","Configurations":[{"Classification":"export","ConfigurationProperties":{"HADOOP_HEAPSIZE":"4096"}}]}],"Instances":{"CoreInstanceGroup":{"EbsConfiguration":{"EbsBlockDeviceConfigs":[{"VolumeSpecification":{"SizeInGB":256,"VolumeType":"gp3"},"VolumesPerInstance":1}]},"InstanceCount":3,"InstanceType":"r6i.2xlarge","Market":"ON_DEMAND","Name":"core"},"Ec2SubnetId":"subnet-0a1b2c3d","EmrManagedMasterSecurityGroup":"sg-0a1b2c3d","EmrManagedSlaveSecurityGroup":"sg-0a1b2c3d","KeepJobFlowAliveWhenNoSteps":true,"MasterInstanceGroup":{"InstanceCount":1,"InstanceType":"m6i.xlarge","Market":"ON_DEMAND","Name":"primary"},"TaskInstanceGroups":[{"InstanceCount":2,"InstanceType":"r6i.2xlarge","Market":"SPOT","Name":"spot"}],"TerminationProtected":true},"JobFlowRole":"warehouse-48ab2c29bf2b-instance","LogUri":"s3://warehouse-48ab2c29bf2b/logs/","Name":"warehouse","ReleaseLabel":"emr-7.14.0","SecurityConfiguration":{"Ref":"Security"},"ServiceRole":"arn:aws:iam::111122223333:role/warehouse-48ab2c29bf2b-service","Tags":[{"Key":"for-use-with-amazon-emr-managed-policies","Value":"true"}]},"Type":"AWS::EMR::Cluster"},"Security":{"Properties":{"SecurityConfiguration":"{\"EncryptionConfiguration\":{\"AtRestEncryptionConfiguration\":{\"LocalDiskEncryptionConfiguration\":{\"AwsKmsKey\":\"arn:aws:kms:eu-west-1:111122223333:key/0f8e2b6c-4d1a-4c7e-9b35-a6d2c8e01f47\",\"EnableEbsEncryption\":true,\"EncryptionKeyProviderType\":\"AwsKms\"}},\"EnableAtRestEncryption\":true,\"EnableInTransitEncryption\":false}}"},"Type":"AWS::EMR::SecurityConfiguration"}}}'
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    id: arn:aws:cloudformation:eu-west-1:111122223333:stack/warehouse-48ab2c29bf2b-cluster1/standin000001
    outputs:
      ClusterId: j-STANDIN000001
      PrimaryDns: standin000001.compute.internal
    templateBody: '{"Outputs":{"ClusterId":{"Value":{"Ref":"Cluster"}},"PrimaryDns":{"Value":{"Fn::GetAtt":["Cluster","MasterPublicDNS"]}}},"Resources":{"Cluster":{"Properties":{"Applications":[{"Name":"Hadoop"},{"Name":"Hive"},{"Name":"Tez"}],"Configurations":[{"Classification":"hive-site","ConfigurationProperties":{"EMR.secret@javax.jdo.option.ConnectionPassword":"arn:aws:secretsmanager:eu-west-1:111122223333:secret:sales/metastore-Ab12Cd","hive.metastore.warehouse.dir":"s3://sales-warehouse/hive/","javax.jdo.option.ConnectionDriverName":"org.mariadb.jdbc.Driver","javax.jdo.option.ConnectionURL":"jdbc:mysql://metastore.example.com:3306/hive","javax.jdo.option.ConnectionUserName":"hive"}},{"Classification":"hive-env","Configurations":[{"Classification":"export","ConfigurationProperties":{"HADOOP_HEAPSIZE":"4096"}}]}],"Instances":{"CoreInstanceGroup":{"EbsConfiguration":{"EbsBlockDeviceConfigs":[{"VolumeSpecification":{"SizeInGB":256,"VolumeType":"gp3"},"VolumesPerInstance":1}]},"InstanceCount":3,"InstanceType":"r6i.2xlarge","Market":"ON_DEMAND","Name":"core"},"Ec2SubnetId":"subnet-0a1b2c3d","EmrManagedMasterSecurityGroup":"sg-0a1b2c3d","EmrManagedSlaveSecurityGroup":"sg-0a1b2c3d","KeepJobFlowAliveWhenNoSteps":true,"MasterInstanceGroup":{"InstanceCount":1,"InstanceType":"m6i.xlarge","Market":"ON_DEMAND","Name":"primary"},"TaskInstanceGroups":[{"InstanceCount":2,"InstanceType":"r6i.2xlarge","Market":"SPOT","Name":"spot"}],"TerminationProtected":true},"JobFlowRole":"warehouse-48ab2c29bf2b-instance","LogUri":"s3://warehouse-48ab2c29bf2b/logs/","Name":"warehouse","ReleaseLabel":"emr-7.14.0","SecurityConfiguration":{"Ref":"Security"},"ServiceRole":"arn:aws:iam::111122223333:role/warehouse-48ab2c29bf2b-service","Tags":[{"Key":"for-use-with-amazon-emr-managed-policies","Value":"true"}]},"Type":"AWS::EMR::Cluster"},"Security":{"Properties":{"SecurityConfiguration":"{\"EncryptionConfiguration\":{\"AtRestEncryptionConfiguration\":{\"LocalDiskEncryptionConfiguration\":{\"AwsKmsKey\":\"arn:aws:kms:eu-west-1:111122223333:key/0f8e2b6c-4d1a-4c7e-9b35-a6d2c8e01f47\",\"EnableEbsEncryption\":true,\"EncryptionKeyProviderType\":\"AwsKms\"}},\"EnableAtRestEncryption\":true,\"EnableInTransitEncryption\":false}}"},"Type":"AWS::EMR::SecurityConfiguration"}}}'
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
apiVersion: iam.aws.upbound.io/v1beta1
kind: Policy
metadata:
  annotations:
    crossplane.io/composition-resource-name: instance-policy
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: warehouse-48ab2c29bf2b-instance
    emr.fn.crossplane.io/allowed: all
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 2
  labels:
    crossplane.io/claim-name: warehouse
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: warehouse
  name: warehouse-48ab2c29bf2b-instance
spec:
  deletionPolicy: Orphan
  forProvider:
    path: /
    policy: '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":["kms:CreateGrant","kms:ListGrants","kms:RevokeGrant"],"Resource":["arn:aws:kms:eu-west-1:111122223333:key/0f8e2b6c-4d1a-4c7e-9b35-a6d2c8e01f47"],"Condition":{"Bool":{"kms:GrantIsForAWSResource":"true"}}},{"Effect":"Allow","Action":["kms:Decrypt","kms:DescribeKey","kms:Encrypt","kms:GenerateDataKey","kms:GenerateDataKeyWithoutPlaintext","kms:ReEncryptFrom","kms:ReEncryptTo"],"Resource":["arn:aws:kms:eu-west-1:111122223333:key/0f8e2b6c-4d1a-4c7e-9b35-a6d2c8e01f47"]},{"Effect":"Allow","Action":["s3:AbortMultipartUpload","s3:DeleteObject","s3:ListMultipartUploadParts","s3:PutObject"],"Resource":["arn:aws:s3:::sales-warehouse/hive/*","arn:aws:s3:::sales-warehouse/hive_$folder$","arn:aws:s3:::warehouse-48ab2c29bf2b/logs/*","arn:aws:s3:::warehouse-48ab2c29bf2b/logs_$folder$"]},{"Effect":"Allow","Action":["s3:GetObject"],"Resource":["arn:aws:s3:::sales-jobs/orders.hql","arn:aws:s3:::sales-jobs/tables.hql","arn:aws:s3:::sales-warehouse/hive","arn:aws:s3:::sales-warehouse/hive/*","arn:aws:s3:::sales-warehouse/hive_$folder$","arn:aws:s3:::warehouse-48ab2c29bf2b/logs","arn:aws:s3:::warehouse-48ab2c29bf2b/logs/*","arn:aws:s3:::warehouse-48ab2c29bf2b/logs_$folder$"]},{"Effect":"Allow","Action":["s3:ListBucket"],"Resource":["arn:aws:s3:::sales-warehouse"],"Condition":{"StringLike":{"s3:prefix":["hive","hive/*","hive_$folder$"]}}},{"Effect":"Allow","Action":["s3:ListBucket"],"Resource":["arn:aws:s3:::warehouse-48ab2c29bf2b"],"Condition":{"StringLike":{"s3:prefix":["logs/*"]}}},{"Effect":"Allow","Action":["s3:ListBucketMultipartUploads"],"Resource":["arn:aws:s3:::sales-warehouse","arn:aws:s3:::warehouse-48ab2c29bf2b"]}]}'
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:iam::111122223333:policy/warehouse-48ab2c29bf2b-instance
    policy: '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":["kms:CreateGrant","kms:ListGrants","kms:RevokeGrant"],"Resource":["arn:aws:kms:eu-west-1:111122223333:key/0f8e2b6c-4d1a-4c7e-9b35-a6d2c8e01f47"],"Condition":{"Bool":{"kms:GrantIsForAWSResource":"true"}}},{"Effect":"Allow","Action":["kms:Decrypt","kms:DescribeKey","kms:Encrypt","kms:GenerateDataKey","kms:GenerateDataKeyWithoutPlaintext","kms:ReEncryptFrom","kms:ReEncryptTo"],"Resource":["arn:aws:kms:eu-west-1:111122223333:key/0f8e2b6c-4d1a-4c7e-9b35-a6d2c8e01f47"]},{"Effect":"Allow","Action":["s3:AbortMultipartUpload","s3:DeleteObject","s3:ListMultipartUploadParts","s3:PutObject"],"Resource":["arn:aws:s3:::sales-warehouse/hive/*","arn:aws:s3:::sales-warehouse/hive_$folder$","arn:aws:s3:::warehouse-48ab2c29bf2b/logs/*","arn:aws:s3:::warehouse-48ab2c29bf2b/logs_$folder$"]},{"Effect":"Allow","Action":["s3:GetObject"],"Resource":["arn:aws:s3:::sales-jobs/orders.hql","arn:aws:s3:::sales-jobs/tables.hql","arn:aws:s3:::sales-warehouse/hive","arn:aws:s3:::sales-warehouse/hive/*","arn:aws:s3:::sales-warehouse/hive_$folder$","arn:aws:s3:::warehouse-48ab2c29bf2b/logs","arn:aws:s3:::warehouse-48ab2c29bf2b/logs/*","arn:aws:s3:::warehouse-48ab2c29bf2b/logs_$folder$"]},{"Effect":"Allow","Action":["s3:ListBucket"],"Resource":["arn:aws:s3:::sales-warehouse"],"Condition":{"StringLike":{"s3:prefix":["hive","hive/*","hive_$folder$"]}}},{"Effect":"Allow","Action":["s3:ListBucket"],"Resource":["arn:aws:s3:::warehouse-48ab2c29bf2b"],"Condition":{"StringLike":{"s3:prefix":["logs/*"]}}},{"Effect":"Allow","Action":["s3:ListBucketMultipartUploads"],"Resource":["arn:aws:s3:::sales-warehouse","arn:aws:s3:::warehouse-48ab2c29bf2b"]}]}'
  conditions:
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Success
    status: "True"
    type: LastAsyncOperation
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    observedGeneration: 2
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
    crossplane.io/external-name: warehouse-48ab2c29bf2b-instance
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 2
  labels:
    crossplane.io/claim-name: warehouse
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: warehouse
  name: warehouse-48ab2c29bf2b-instance
spec:
  deletionPolicy: Orphan
  forProvider:
    path: /
    role: warehouse-48ab2c29bf2b-instance
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:iam::111122223333:instance-profile/warehouse-48ab2c29bf2b-instance
  conditions:
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Success
    status: "True"
    type: LastAsyncOperation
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
    crossplane.io/composition-resource-name: instance-role
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: warehouse-48ab2c29bf2b-instance
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 2
  labels:
    crossplane.io/claim-name: warehouse
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: warehouse
  name: warehouse-48ab2c29bf2b-instance
spec:
  deletionPolicy: Orphan
  forProvider:
    assumeRolePolicy: '{"Version":"2012-10-17","Statement":[{"Action":"sts:AssumeRole","Effect":"Allow","Principal":{"Service":"ec2.amazonaws.com"}}]}'
    maxSessionDuration: 3600
    path: /
    permissionsBoundary: arn:aws:iam::111122223333:policy/platform-boundary
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:iam::111122223333:role/warehouse-48ab2c29bf2b-instance
    assumeRolePolicy: '{"Version":"2012-10-17","Statement":[{"Action":"sts:AssumeRole","Effect":"Allow","Principal":{"Service":"ec2.amazonaws.com"}}]}'
    permissionsBoundary: arn:aws:iam::111122223333:policy/platform-boundary
  conditions:
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Success
    status: "True"
    type: LastAsyncOperation
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    observedGeneration: 2
    reason: ReconcileSuccess
    status: "True"
    type: Synced
---
apiVersion: s3.aws.upbound.io/v1beta2
kind: Bucket
metadata:
  annotations:
    crossplane.io/composition-resource-name: s3-bucket
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: warehouse-48ab2c29bf2b
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    crossplane.io/claim-name: warehouse
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: warehouse
  name: warehouse-48ab2c29bf2b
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
    arn: arn:aws:s3:::warehouse-48ab2c29bf2b
  conditions:
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Success
    status: "True"
    type: LastAsyncOperation
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    observedGeneration: 1
    reason: ReconcileSuccess
    status: "True"
    type: Synced
---
apiVersion: s3.aws.upbound.io/v1beta2
kind: BucketServerSideEncryptionConfiguration
metadata:
  annotations:
    crossplane.io/composition-resource-name: s3-bucket-encryption
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: warehouse-48ab2c29bf2b-encryption
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    crossplane.io/claim-name: warehouse
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: warehouse
  name: warehouse-48ab2c29bf2b-encryption
spec:
  deletionPolicy: Orphan
  forProvider:
    bucket: warehouse-48ab2c29bf2b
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
    id: warehouse-48ab2c29bf2b
  conditions:
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Success
    status: "True"
    type: LastAsyncOperation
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
    crossplane.io/external-name: warehouse-48ab2c29bf2b-ownership
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    crossplane.io/claim-name: warehouse
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: warehouse
  name: warehouse-48ab2c29bf2b-ownership
spec:
  deletionPolicy: Orphan
  forProvider:
    bucket: warehouse-48ab2c29bf2b
    region: eu-west-1
    rule:
      objectOwnership: BucketOwnerEnforced
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    id: warehouse-48ab2c29bf2b
  conditions:
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Success
    status: "True"
    type: LastAsyncOperation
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
    crossplane.io/external-name: warehouse-48ab2c29bf2b-public-access
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    crossplane.io/claim-name: warehouse
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: warehouse
  name: warehouse-48ab2c29bf2b-public-access
spec:
  deletionPolicy: Orphan
  forProvider:
    blockPublicAcls: true
    blockPublicPolicy: true
    bucket: warehouse-48ab2c29bf2b
    ignorePublicAcls: true
    region: eu-west-1
    restrictPublicBuckets: true
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    id: warehouse-48ab2c29bf2b
  conditions:
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Success
    status: "True"
    type: LastAsyncOperation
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
    crossplane.io/external-name: warehouse-48ab2c29bf2b-service
    emr.fn.crossplane.io/allowed: all
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 2
  labels:
    crossplane.io/claim-name: warehouse
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: warehouse
  name: warehouse-48ab2c29bf2b-service
spec:
  deletionPolicy: Orphan
  forProvider:
    path: /
    policy: '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":["iam:PassRole"],"Resource":["arn:aws:iam::111122223333:role/warehouse-48ab2c29bf2b-instance"]},{"Effect":"Allow","Action":["kms:CreateGrant","kms:ListGrants","kms:RevokeGrant"],"Resource":["arn:aws:kms:eu-west-1:111122223333:key/0f8e2b6c-4d1a-4c7e-9b35-a6d2c8e01f47"],"Condition":{"Bool":{"kms:GrantIsForAWSResource":"true"}}},{"Effect":"Allow","Action":["kms:Decrypt","kms:DescribeKey","kms:Encrypt","kms:GenerateDataKey","kms:GenerateDataKeyWithoutPlaintext","kms:ReEncryptFrom","kms:ReEncryptTo"],"Resource":["arn:aws:kms:eu-west-1:111122223333:key/0f8e2b6c-4d1a-4c7e-9b35-a6d2c8e01f47"]},{"Effect":"Allow","Action":["secretsmanager:GetSecretValue"],"Resource":["arn:aws:secretsmanager:eu-west-1:111122223333:secret:sales/metastore-Ab12Cd"]}]}'
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:iam::111122223333:policy/warehouse-48ab2c29bf2b-service
    policy: '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":["iam:PassRole"],"Resource":["arn:aws:iam::111122223333:role/warehouse-48ab2c29bf2b-instance"]},{"Effect":"Allow","Action":["kms:CreateGrant","kms:ListGrants","kms:RevokeGrant"],"Resource":["arn:aws:kms:eu-west-1:111122223333:key/0f8e2b6c-4d1a-4c7e-9b35-a6d2c8e01f47"],"Condition":{"Bool":{"kms:GrantIsForAWSResource":"true"}}},{"Effect":"Allow","Action":["kms:Decrypt","kms:DescribeKey","kms:Encrypt","kms:GenerateDataKey","kms:GenerateDataKeyWithoutPlaintext","kms:ReEncryptFrom","kms:ReEncryptTo"],"Resource":["arn:aws:kms:eu-west-1:111122223333:key/0f8e2b6c-4d1a-4c7e-9b35-a6d2c8e01f47"]},{"Effect":"Allow","Action":["secretsmanager:GetSecretValue"],"Resource":["arn:aws:secretsmanager:eu-west-1:111122223333:secret:sales/metastore-Ab12Cd"]}]}'
  conditions:
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Success
    status: "True"
    type: LastAsyncOperation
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
    crossplane.io/external-name: warehouse-48ab2c29bf2b-service
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 2
  labels:
    crossplane.io/claim-name: warehouse
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: warehouse
  name: warehouse-48ab2c29bf2b-service
spec:
  deletionPolicy: Orphan
  forProvider:
    assumeRolePolicy: '{"Version":"2012-10-17","Statement":[{"Action":"sts:AssumeRole","Condition":{"ArnLike":{"aws:SourceArn":["arn:aws:elasticmapreduce:eu-west-1:111122223333:*"]},"StringEquals":{"aws:SourceAccount":"111122223333"}},"Effect":"Allow","Principal":{"Service":"elasticmapreduce.amazonaws.com"}}]}'
    maxSessionDuration: 3600
    path: /
    permissionsBoundary: arn:aws:iam::111122223333:policy/platform-boundary
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:iam::111122223333:role/warehouse-48ab2c29bf2b-service
    assumeRolePolicy: '{"Version":"2012-10-17","Statement":[{"Action":"sts:AssumeRole","Condition":{"ArnLike":{"aws:SourceArn":["arn:aws:elasticmapreduce:eu-west-1:111122223333:*"]},"StringEquals":{"aws:SourceAccount":"111122223333"}},"Effect":"Allow","Principal":{"Service":"elasticmapreduce.amazonaws.com"}}]}'
    permissionsBoundary: arn:aws:iam::111122223333:policy/platform-boundary
  conditions:
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Success
    status: "True"
    type: LastAsyncOperation
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    observedGeneration: 2
    reason: ReconcileSuccess
    status: "True"
    type: Synced
