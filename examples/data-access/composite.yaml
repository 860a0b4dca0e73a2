# Generated from claim.yaml and settings.yaml by `make generate`.
apiVersion: awsblueprints.io/v1alpha1
kind: XEMRContainer
metadata:
  labels:
    crossplane.io/claim-name: daily-revenue
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: daily-revenue
  name: daily-revenue
spec:
  access:
    glue:
      read:
      - orders
      write:
      - revenue
    kmsKeyArns:
    - arn:aws:kms:eu-west-1:111122223333:key/7d3f1c52-8a64-4b09-9e27-c5a0f6b1d843
    read:
    - s3://sales-orders/2026/
    - s3://sales-refunds/
    - s3://finance-rates/daily/
  claimRef:
    apiVersion: awsblueprints.io/v1alpha1
    kind: EMRContainer
    name: daily-revenue
    namespace: sales
  jobParams:
    sparkEntryPoint: s3://sales-jobs/revenue/main.py
    sparkSubmitParameters: --py-files s3://sales-jobs/revenue/lib.zip
    virtualClusterId: p8d2f6h0j4l7n1s5u9w3a6c0e
  outputUri: s3://sales-marts/revenue/
  resourceConfig:
    region: eu-west-1
