# A file of SQL, which goes to EMR's SQL driver. It takes no arguments, so it reads the day as `${day}`.
apiVersion: emr.crossplane.io/v1alpha1
kind: SparkJob
metadata:
  name: revenue-by-day
  namespace: sales
spec:
  entryPoint: s3://sales-jobs/revenue-by-day.sql
  submitParameters: -hivevar day=2026-12-01
  access:
    write: [s3://sales-warehouse/]
    glue:
      write: [revenue]
