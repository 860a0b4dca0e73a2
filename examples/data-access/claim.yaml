# Three source buckets, a KMS key and two Glue databases, and no IAM JSON.
apiVersion: awsblueprints.io/v1alpha1
kind: EMRContainer
metadata:
  name: daily-revenue
  namespace: sales
spec:
  resourceConfig:
    region: eu-west-1
  outputUri: s3://sales-marts/revenue/
  jobParams:
    virtualClusterId: p8d2f6h0j4l7n1s5u9w3a6c0e
    sparkEntryPoint: s3://sales-jobs/revenue/main.py
    sparkSubmitParameters: --py-files s3://sales-jobs/revenue/lib.zip
  access:
    read:
    - s3://sales-orders/2026/
    - s3://sales-refunds/
    - s3://finance-rates/daily/
    kmsKeyArns:
    - arn:aws:kms:eu-west-1:111122223333:key/7d3f1c52-8a64-4b09-9e27-c5a0f6b1d843
    glue:
      read: [orders]
      write: [revenue]
