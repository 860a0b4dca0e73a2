# Generated from claim.yaml and settings.yaml by `make generate`.
apiVersion: emr.crossplane.io/v1alpha1
kind: XEMRCluster
metadata:
  labels:
    crossplane.io/claim-name: warehouse
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: warehouse
  name: warehouse
spec:
  access:
    write:
    - s3://sales-warehouse/hive/
  applications:
  - Hadoop
  - Hive
  - Tez
  claimRef:
    apiVersion: emr.crossplane.io/v1alpha1
    kind: EMRCluster
    name: warehouse
    namespace: sales
  configurations:
  - classification: hive-site
    properties:
      EMR.secret@javax.jdo.option.ConnectionPassword: arn:aws:secretsmanager:eu-west-1:111122223333:secret:sales/metastore-Ab12Cd
      hive.metastore.warehouse.dir: s3://sales-warehouse/hive/
      javax.jdo.option.ConnectionDriverName: org.mariadb.jdbc.Driver
      javax.jdo.option.ConnectionURL: jdbc:mysql://metastore.example.com:3306/hive
      javax.jdo.option.ConnectionUserName: hive
  - classification: hive-env
    configurations:
    - classification: export
      properties:
        HADOOP_HEAPSIZE: 4096
  core:
    count: 3
    instanceType: r6i.2xlarge
    volumes:
    - sizeGiB: 256
  primary:
    instanceType: m6i.xlarge
  release: emr-7.14.0
  resourceConfig:
    region: eu-west-1
  securityConfiguration:
    EncryptionConfiguration:
      AtRestEncryptionConfiguration:
        LocalDiskEncryptionConfiguration:
          AwsKmsKey: arn:aws:kms:eu-west-1:111122223333:key/0f8e2b6c-4d1a-4c7e-9b35-a6d2c8e01f47
          EnableEbsEncryption: true
          EncryptionKeyProviderType: AwsKms
      EnableAtRestEncryption: true
      EnableInTransitEncryption: false
  securityGroups:
    core: sg-0a1b2c3d
    primary: sg-0a1b2c3d
  steps:
  - actionOnFailure: CANCEL_AND_WAIT
    args:
    - hive-script
    - --run-hive-script
    - --args
    - -f
    - s3://sales-jobs/tables.hql
    name: create-tables
  - args:
    - hive-script
    - --run-hive-script
    - --args
    - -f
    - s3://sales-jobs/orders.hql
    name: load-orders
  subnetIds:
  - subnet-0a1b2c3d
  task:
  - count: 2
    instanceType: r6i.2xlarge
    name: spot
    spot: true
