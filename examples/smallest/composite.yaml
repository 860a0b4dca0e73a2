# Generated from claim.yaml and settings.yaml by `make generate`.
apiVersion: emr.crossplane.io/v1alpha1
kind: XSparkJob
metadata:
  labels:
    crossplane.io/claim-name: report
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: report
  name: report
spec:
  claimRef:
    apiVersion: emr.crossplane.io/v1alpha1
    kind: SparkJob
    name: report
    namespace: sales
  entryPoint: s3://sales-jobs/report.py
