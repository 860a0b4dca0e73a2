# Breaks three of the rules in settings.yaml, and is told of all three at once.
apiVersion: awsblueprints.io/v1alpha1
kind: EMRContainer
metadata:
  name: payroll-export
  namespace: sales
spec:
  permissionsBoundaryArn: arn:aws:iam::111122223333:policy/anything-goes
  resourceConfig:
    region: eu-west-1
    tags:
    - {key: CostCenter, value: "9000"}
  jobParams:
    virtualClusterId: p8d2f6h0j4l7n1s5u9w3a6c0e
    sparkEntryPoint: s3://sales-jobs/export.py
  access:
    read:
    - s3://hr-payroll/
