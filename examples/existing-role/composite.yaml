# Generated from claim.yaml and settings.yaml by `make generate`.
apiVersion: emr.crossplane.io/v1alpha1
kind: XSparkJob
metadata:
  labels:
    crossplane.io/claim-name: ledger-export
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: ledger-export
  name: ledger-export
spec:
  claimRef:
    apiVersion: emr.crossplane.io/v1alpha1
    kind: SparkJob
    name: ledger-export
    namespace: sales
  entryPoint: s3://sales-jobs/ledger_export.py
  roleArn: arn:aws:iam::111122223333:role/sales-spark
