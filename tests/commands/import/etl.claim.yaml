# Imported from etl.json:1:1.
# etl.json:1:1: `access` is incomplete; see each TODO in the claim
# etl.json:4:3: left out `executionRoleArn`, since the job gets its own role
apiVersion: emr.crossplane.io/v1alpha1
kind: SparkJob
metadata:
  name: nightly-etl
  namespace: sales
spec:
  # Set this to 1 to start the job.
  run: 0
  entryPoint: s3://sales-jobs/etl/main.py
  args:
  - s3://sales-orders/
  - --output
  - s3://sales-marts/orders/
  sparkConf:
    spark.executor.memory: 4G
    spark.sql.catalog.lake.type: glue
  release: emr-7.14.0-latest
  virtualClusterId: p8d2f6h0j4l7n1s5u9w3a6c0e
  logs:
    s3: s3://sales-logs/emr/
  # Only what the request shows. Add the data that the job's code names.
  access:
    read:
    # Guessed: `args[0]` is only read. If not, move it to `write`.
    - s3://sales-orders/
    write:
    # Guessed: `--output` looks like an output.
    - s3://sales-marts/orders/
    # TODO: `spark.sql.catalog.lake.type` opens Glue, and the request does not say which databases.
    # Fill them in, and add their folders in S3:
    # glue:
    #   read: ["DATABASE"]
    #   write: ["DATABASE"]
