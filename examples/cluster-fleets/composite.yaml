# Generated from claim.yaml and settings.yaml by `make generate`.
apiVersion: emr.crossplane.io/v1alpha1
kind: XEMRCluster
metadata:
  labels:
    crossplane.io/claim-name: clickstream
    crossplane.io/claim-namespace: analytics
    crossplane.io/composite: clickstream
  name: clickstream
spec:
  access:
    read:
    - s3://analytics-raw/clicks/
    write:
    - s3://analytics-curated/sessions/
  applications:
  - Spark
  bootstrapActions:
  - args:
    - pyarrow
    name: libraries
    path: s3://analytics-jobs/bootstrap/install.sh
  claimRef:
    apiVersion: emr.crossplane.io/v1alpha1
    kind: EMRCluster
    name: clickstream
    namespace: analytics
  core:
    instanceTypes:
    - instanceType: r6i.xlarge
      volumes:
      - count: 2
        sizeGiB: 128
      weight: 4
    onDemandCapacity: 8
  idleTimeoutSeconds: 3600
  managedScaling:
    max: 128
    maxCore: 16
    maxOnDemand: 16
    min: 8
  primary:
    instanceTypes:
    - instanceType: m6i.xlarge
    - instanceType: m5.xlarge
  release: emr-7.14.0
  resourceConfig:
    region: eu-west-1
    tags:
    - key: CostCenter
      value: "4711"
  securityGroups:
    core: sg-4e5f6a7b
    primary: sg-4e5f6a7b
  stepConcurrency: 4
  subnetIds:
  - subnet-0a1b2c3d
  - subnet-4e5f6a7b
  task:
  - instanceTypes:
    - instanceType: r6i.2xlarge
      weight: 8
    - bidPercent: 60
      instanceType: r5.2xlarge
      weight: 8
    - instanceType: r5.xlarge
      weight: 4
    name: spot
    spotCapacity: 16
    spotOptions:
      allocationStrategy: price-capacity-optimized
      timeoutMinutes: 15
