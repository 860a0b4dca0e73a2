# Generated from claim.yaml and settings.yaml by `make generate`.
apiVersion: awsblueprints.io/v1alpha1
kind: XEMRContainer
metadata:
  labels:
    crossplane.io/claim-name: churn-model
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: churn-model
  name: churn-model
spec:
  access:
    read:
    - s3://sales-orders/2026/
  claimRef:
    apiVersion: awsblueprints.io/v1alpha1
    kind: EMRContainer
    name: churn-model
    namespace: sales
  jobParams:
    sparkEntryPoint: s3://sales-jobs/churn/train.py
    sparkSubmitParameters: --jars s3://shared-libs/features-2.1.jar
    virtualClusterId: p8d2f6h0j4l7n1s5u9w3a6c0e
  resourceConfig:
    region: eu-west-1
    tags:
    - key: CostCenter
      value: "4711"
