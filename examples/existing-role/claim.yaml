# A job under a role that someone else manages. It makes no IAM, and `plan` prints what that role needs.
apiVersion: emr.crossplane.io/v1alpha1
kind: SparkJob
metadata:
  name: ledger-export
  namespace: sales
spec:
  entryPoint: s3://sales-jobs/ledger_export.py
  roleArn: arn:aws:iam::111122223333:role/sales-spark
