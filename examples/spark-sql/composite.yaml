# Generated from claim.yaml and settings.yaml by `make generate`.
apiVersion: emr.crossplane.io/v1alpha1
kind: XSparkJob
metadata:
  labels:
    crossplane.io/claim-name: revenue-by-day
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: revenue-by-day
  name: revenue-by-day
spec:
  access:
    glue:
      write:
      - revenue
    write:
    - s3://sales-warehouse/
  claimRef:
    apiVersion: emr.crossplane.io/v1alpha1
    kind: SparkJob
    name: revenue-by-day
    namespace: sales
  entryPoint: s3://sales-jobs/revenue-by-day.sql
  submitParameters: -hivevar day=2026-12-01
