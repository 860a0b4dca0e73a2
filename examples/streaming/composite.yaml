# Generated from claim.yaml and settings.yaml by `make generate`.
apiVersion: emr.crossplane.io/v1alpha1
kind: XSparkJob
metadata:
  labels:
    crossplane.io/claim-name: clicks
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: clicks
  name: clicks
spec:
  access:
    read:
    - s3://sales-clicks/
    write:
    - s3://sales-lake/clicks/
  args:
  - --source
  - s3://sales-clicks/
  - --output
  - s3://sales-lake/clicks/
  claimRef:
    apiVersion: emr.crossplane.io/v1alpha1
    kind: SparkJob
    name: clicks
    namespace: sales
  entryPoint: s3://sales-jobs/clicks.py
  restartPolicy: Always
  run: 1
  sparkConf:
    spark.sql.streaming.checkpointLocation: s3://sales-lake/checkpoints/clicks/
