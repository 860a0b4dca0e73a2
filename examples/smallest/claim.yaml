# The smallest job. It gets a role that may read its script, and a private bucket for its logs.
apiVersion: emr.crossplane.io/v1alpha1
kind: SparkJob
metadata:
  name: report
  namespace: sales
spec:
  entryPoint: s3://sales-jobs/report.py
