# The least that a cluster needs, and one step.
apiVersion: emr.crossplane.io/v1alpha1
kind: EMRCluster
metadata:
  name: orders
  namespace: sales
spec:
  resourceConfig:
    region: eu-west-1
  release: emr-7.14.0
  applications: [Spark]
  subnetIds: [subnet-0a1b2c3d]
  securityGroups: {primary: sg-0a1b2c3d, core: sg-0a1b2c3d}
  primary: {instanceType: m6i.xlarge}
  core: {instanceType: r6i.xlarge, count: 2}
  steps:
    - name: load
      args: [spark-submit, "s3://sales-jobs/load.py"]
