# A stream that comes back whenever it ends, and resumes from its checkpoint.
apiVersion: emr.crossplane.io/v1alpha1
kind: SparkJob
metadata:
  name: clicks
  namespace: sales
spec:
  entryPoint: s3://sales-jobs/clicks.py
  args: [--source, s3://sales-clicks/, --output, s3://sales-lake/clicks/]
  restartPolicy: Always
  # Raise this to deploy an edit. The old run is stopped before the new one starts.
  run: 1
  sparkConf:
    # The role may write here without an entry in `access`.
    spark.sql.streaming.checkpointLocation: s3://sales-lake/checkpoints/clicks/
  access:
    read: [s3://sales-clicks/]
    write: [s3://sales-lake/clicks/]
