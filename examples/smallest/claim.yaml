# The smallest job, with a role and a log bucket.
apiVersion: emr.crossplane.io/v1alpha1
kind: SparkJob
metadata:
  name: report
  namespace: sales
spec:
  entryPoint: s3://sales-jobs/report.py
