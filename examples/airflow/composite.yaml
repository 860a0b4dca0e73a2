# Generated from claim.yaml and settings.yaml by `make generate`.
apiVersion: emr.crossplane.io/v1alpha1
kind: XSparkRole
metadata:
  labels:
    crossplane.io/claim-name: etl
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: etl
  name: etl
spec:
  access:
    read:
    - s3://sales-jobs/etl/
    - s3://sales-orders/
    write:
    - s3://sales-marts/orders/
  claimRef:
    apiVersion: emr.crossplane.io/v1alpha1
    kind: SparkRole
    name: etl
    namespace: sales
