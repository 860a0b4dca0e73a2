# HDFS stays On-Demand, tasks run on Spot, and EMR sizes both. After an idle hour the cluster ends.
apiVersion: emr.crossplane.io/v1alpha1
kind: EMRCluster
metadata:
  name: clickstream
  namespace: analytics
spec:
  resourceConfig:
    region: eu-west-1
    tags:
      - {key: CostCenter, value: "4711"}
  release: emr-7.14.0
  applications: [Spark]
  subnetIds: [subnet-0a1b2c3d, subnet-4e5f6a7b]
  securityGroups: {primary: sg-4e5f6a7b, core: sg-4e5f6a7b}
  primary:
    instanceTypes:
      - instanceType: m6i.xlarge
      - instanceType: m5.xlarge
  core:
    onDemandCapacity: 8
    instanceTypes:
      - instanceType: r6i.xlarge
        weight: 4
        volumes: [{sizeGiB: 128, count: 2}]
  task:
    - name: spot
      spotCapacity: 16
      instanceTypes:
        - {instanceType: r6i.2xlarge, weight: 8}
        - {instanceType: r5.2xlarge, weight: 8, bidPercent: 60}
        - {instanceType: r5.xlarge, weight: 4}
      spotOptions:
        allocationStrategy: price-capacity-optimized
        timeoutMinutes: 15
  managedScaling: {min: 8, max: 128, maxCore: 16, maxOnDemand: 16}
  idleTimeoutSeconds: 3600
  stepConcurrency: 4
  bootstrapActions:
    - name: libraries
      path: s3://analytics-jobs/bootstrap/install.sh
      args: [pyarrow]
  access:
    read: ["s3://analytics-raw/clicks/"]
    write: ["s3://analytics-curated/sessions/"]
