# Hive with its metastore in MySQL. EMR fetches the password itself, so it is in no manifest.
apiVersion: emr.crossplane.io/v1alpha1
kind: EMRCluster
metadata:
  name: warehouse
  namespace: sales
spec:
  resourceConfig:
    region: eu-west-1
  release: emr-7.14.0
  applications: [Hadoop, Hive, Tez]
  subnetIds: [subnet-0a1b2c3d]
  securityGroups: {primary: sg-0a1b2c3d, core: sg-0a1b2c3d}
  primary: {instanceType: m6i.xlarge}
  core:
    instanceType: r6i.2xlarge
    count: 3
    volumes: [{sizeGiB: 256}]
  task:
    - {name: spot, instanceType: r6i.2xlarge, count: 2, spot: true}
  configurations:
    - classification: hive-site
      properties:
        javax.jdo.option.ConnectionURL: jdbc:mysql://metastore.example.com:3306/hive
        javax.jdo.option.ConnectionDriverName: org.mariadb.jdbc.Driver
        javax.jdo.option.ConnectionUserName: hive
        EMR.secret@javax.jdo.option.ConnectionPassword: arn:aws:secretsmanager:eu-west-1:111122223333:secret:sales/metastore-Ab12Cd
        hive.metastore.warehouse.dir: s3://sales-warehouse/hive/
    - classification: hive-env
      configurations:
        - classification: export
          properties: {HADOOP_HEAPSIZE: 4096}
  securityConfiguration:
    EncryptionConfiguration:
      EnableInTransitEncryption: false
      EnableAtRestEncryption: true
      AtRestEncryptionConfiguration:
        LocalDiskEncryptionConfiguration:
          EnableEbsEncryption: true
          EncryptionKeyProviderType: AwsKms
          AwsKmsKey: arn:aws:kms:eu-west-1:111122223333:key/0f8e2b6c-4d1a-4c7e-9b35-a6d2c8e01f47
  access:
    write: ["s3://sales-warehouse/hive/"]
  steps:
    - name: create-tables
      args: [hive-script, --run-hive-script, --args, -f, "s3://sales-jobs/tables.hql"]
      actionOnFailure: CANCEL_AND_WAIT
    - name: load-orders
      args: [hive-script, --run-hive-script, --args, -f, "s3://sales-jobs/orders.hql"]
