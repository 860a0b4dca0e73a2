# A claim that keeps to the rules in settings.yaml. refused.yaml breaks them.
apiVersion: awsblueprints.io/v1alpha1
kind: EMRContainer
metadata:
  name: churn-model
  namespace: sales
spec:
  resourceConfig:
    region: eu-west-1
    tags:
    - {key: CostCenter, value: "4711"}
  jobParams:
    virtualClusterId: p8d2f6h0j4l7n1s5u9w3a6c0e
    sparkEntryPoint: s3://sales-jobs/churn/train.py
    sparkSubmitParameters: --jars s3://shared-libs/features-2.1.jar
  access:
    read:
    - s3://sales-orders/2026/
