# Between them, two claims set every field of a cluster: none may have both groups and fleets.
apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata:
  name: function-emr
data:
  guardrails:
    rolePath: /data/
    tags: {ManagedBy: platform}
    allow:
      - namespaces: [sales]
        subnetIds: [subnet-0a1b2c3d, subnet-4e5f6a7b]
        securityGroupIds: [sg-0a1b2c3d, sg-1a1b2c3d, sg-2a1b2c3d, sg-3a1b2c3d]
        instanceTypes: ["m5.*", "r5.*", c5.2xlarge]
        securityConfigurations: ["sales-*"]
        mode: ReadWrite
        s3: ["s3://sales-*"]
        awsAccountIDs: ["111122223333"]
        providerConfigNames: [sales]
        glueDatabases: ["*"]
        kmsKeyArns: ["arn:aws:kms:eu-west-1:111122223333:key/*"]
        policyArns: ["arn:aws:iam::111122223333:policy/sales-*"]
        roleArns: ["arn:aws:iam::111122223333:role/emr/*", "arn:aws:iam::111122223333:instance-profile/emr/*"]
        secretArns: ["arn:aws:secretsmanager:eu-west-1:111122223333:secret:sales/*"]
        readSecretArns: ["arn:aws:secretsmanager:eu-west-1:111122223333:secret:sales/api-*"]
        assumeRoleArns: ["arn:aws:iam::444455556666:role/lake-reader"]
---
apiVersion: emr.crossplane.io/v1alpha1
kind: EMRCluster
metadata:
  name: full-groups
  namespace: sales
spec:
  resourceConfig:
    region: eu-west-1
    providerConfigName: sales
    deletionPolicy: Delete
    tags: [{key: CostCenter, value: "4711"}]
  awsAccountID: "111122223333"
  permissionsBoundaryArn: arn:aws:iam::111122223333:policy/boundary
  access:
    read: ["s3://sales-orders/2026/"]
    write: ["s3://sales-reports/daily/"]
    kmsKeyArns: ["arn:aws:kms:eu-west-1:111122223333:key/11111111-4d1a-4c7e-9b35-a6d2c8e01f47"]
    glue: {read: [orders], write: [reports]}
    secretArns: ["arn:aws:secretsmanager:eu-west-1:111122223333:secret:sales/api-Ab12Cd"]
    assumeRoleArns: ["arn:aws:iam::444455556666:role/lake-reader"]
    policyArns: ["arn:aws:iam::111122223333:policy/sales-queues"]
  launch: 3
  suspend: false
  release: emr-7.5.0
  applications: [Hadoop, Hive, Spark]
  subnetIds: [subnet-0a1b2c3d]
  name: Sales, with Kerberos
  keyName: sales
  customAmiId: ami-0a1b2c3d4e5f6a7b8
  rootVolumeGiB: 50
  scaleDownBehavior: TERMINATE_AT_TASK_COMPLETION
  stepConcurrency: 1
  terminationProtection: true
  unhealthyNodeReplacement: true
  securityGroups:
    primary: sg-0a1b2c3d
    core: sg-1a1b2c3d
    serviceAccess: sg-2a1b2c3d
    additionalPrimary: [sg-3a1b2c3d]
    additionalCore: [sg-3a1b2c3d]
  primary: {name: leaders, instanceType: m5.xlarge, count: 3}
  core:
    instanceType: r5.xlarge
    count: 4
    ebsOptimized: true
    volumes: [{sizeGiB: 256, type: io1, count: 2, iops: 3000}, {sizeGiB: 64, throughput: 250}]
  task:
    - {name: spot, instanceType: r5.2xlarge, count: 2, spot: true, bidPrice: "0.30"}
    - {instanceType: c5.2xlarge, count: 0}
  managedScaling: {unit: VCPU, min: 16, max: 128, maxCore: 32, maxOnDemand: 64}
  idleTimeoutSeconds: 7200
  configurations:
    - classification: hive-site
      properties:
        EMR.secret@javax.jdo.option.ConnectionPassword: arn:aws:secretsmanager:eu-west-1:111122223333:secret:sales/metastore-Ab12Cd
        hive.exec.parallel: true
  bootstrapActions:
    - {name: libraries, path: "s3://sales-jobs/install.sh", args: ["s3://sales-jobs/requirements.txt"]}
    - {path: "file:/bin/true"}
  steps:
    - name: first report
      jar: s3://sales-jobs/report.jar
      mainClass: com.example.Report
      args: [--rules, "s3://sales-jobs/rules.json", --archive, "s3://sales-archive/2025"]
      actionOnFailure: CANCEL_AND_WAIT
      everyLaunch: true
  securityConfiguration:
    AuthenticationConfiguration:
      KerberosConfiguration:
        Provider: ClusterDedicatedKdc
        ClusterDedicatedKdcConfiguration: {TicketLifetimeInHours: 24}
    EncryptionConfiguration:
      EnableInTransitEncryption: false
      EnableAtRestEncryption: true
      AtRestEncryptionConfiguration:
        LocalDiskEncryptionConfiguration:
          EnableEbsEncryption: true
          EncryptionKeyProviderType: AwsKms
          AwsKmsKey: arn:aws:kms:eu-west-1:111122223333:key/22222222-4d1a-4c7e-9b35-a6d2c8e01f47
  kerberos:
    realm: EC2.INTERNAL
    adUser: joiner
    kdcAdminPassword:
      secretArn: arn:aws:secretsmanager:eu-west-1:111122223333:secret:sales/kdc-Ab12Cd
      versionId: 0a1b2c3d-0000-4000-8000-000000000001
    trustPassword:
      secretArn: arn:aws:secretsmanager:eu-west-1:111122223333:secret:sales/trust-Ab12Cd
      versionId: 0a1b2c3d-0000-4000-8000-000000000002
    adPassword:
      secretArn: arn:aws:secretsmanager:eu-west-1:111122223333:secret:sales/domain-Ab12Cd
      versionId: 0a1b2c3d-0000-4000-8000-000000000003
  logUri: s3://sales-logs/emr/
  roles:
    autoScalingRoleArn: arn:aws:iam::111122223333:role/emr/scaling
---
apiVersion: emr.crossplane.io/v1alpha1
kind: EMRCluster
metadata:
  name: full-fleets
  namespace: sales
spec:
  resourceConfig: {region: eu-west-1, providerConfigName: sales}
  release: emr-6.15.0
  osRelease: 2.0.20240223.0
  securityConfigurationName: sales-encrypted
  subnetIds: [subnet-0a1b2c3d, subnet-4e5f6a7b]
  securityGroups: {primary: sg-0a1b2c3d, core: sg-1a1b2c3d}
  primary:
    spotCapacity: 1
    instanceTypes: [{instanceType: m5.xlarge}]
  core:
    name: workers
    onDemandCapacity: 4
    spotCapacity: 8
    instanceTypes:
      - instanceType: r5.xlarge
        weight: 4
        priority: 0
        bidPercent: 62.5
        volumes: [{sizeGiB: 500, type: io1, iops: 4000}, {sizeGiB: 64, throughput: 250}]
    onDemandOptions: {allocationStrategy: prioritized}
    spotOptions: {allocationStrategy: capacity-optimized, timeoutMinutes: 20, timeoutAction: TERMINATE_CLUSTER}
  task:
    - instanceTypes: [{instanceType: c5.2xlarge}]
  roles:
    serviceRoleArn: arn:aws:iam::111122223333:role/emr/service
    instanceProfileArn: arn:aws:iam::111122223333:instance-profile/emr/nodes
