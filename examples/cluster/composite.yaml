# Generated from claim.yaml and settings.yaml by `make generate`.
apiVersion: emr.crossplane.io/v1alpha1
kind: XEMRCluster
metadata:
  labels:
    crossplane.io/claim-name: orders
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: orders
  name: orders
spec:
  applications:
  - Spark
  claimRef:
    apiVersion: emr.crossplane.io/v1alpha1
    kind: EMRCluster
    name: orders
    namespace: sales
  core:
    count: 2
    instanceType: r6i.xlarge
  primary:
    instanceType: m6i.xlarge
  release: emr-7.14.0
  resourceConfig:
    region: eu-west-1
  securityGroups:
    core: sg-0a1b2c3d
    primary: sg-0a1b2c3d
  steps:
  - args:
    - spark-submit
    - s3://sales-jobs/load.py
    name: load
  subnetIds:
  - subnet-0a1b2c3d
