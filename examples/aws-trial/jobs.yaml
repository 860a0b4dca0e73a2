# The claims of docs/aws-trial.md, whose commands fill in BUCKET and KEY_ARN.
---
# A role cannot reach the folder beside the one that it was granted.
apiVersion: emr.crossplane.io/v1alpha1
kind: SparkJob
metadata: {name: denied, namespace: sales}
spec:
  entryPoint: s3://BUCKET/jobs/probe.py
  args: [stay-inside, s3://BUCKET/trial/denied/]
  access:
    write: [s3://BUCKET/trial/denied/]
---
# EMRFS, which serves s3:// on this release, needs no more than S3A does.
apiVersion: emr.crossplane.io/v1alpha1
kind: SparkJob
metadata: {name: emrfs, namespace: sales}
spec:
  entryPoint: s3://BUCKET/jobs/probe.py
  args: [write, s3://BUCKET/trial/emrfs/]
  release: emr-7.9.0-latest
  access:
    write: [s3://BUCKET/trial/emrfs/]
---
# The grant on a key is enough to write and read with it.
apiVersion: emr.crossplane.io/v1alpha1
kind: SparkJob
metadata: {name: kms, namespace: sales}
spec:
  entryPoint: s3://BUCKET/jobs/probe.py
  args: [write, s3://BUCKET/trial/kms/]
  sparkConf:
    spark.hadoop.fs.s3a.encryption.algorithm: SSE-KMS
    spark.hadoop.fs.s3a.encryption.key: KEY_ARN
  access:
    write: [s3://BUCKET/trial/kms/]
    kmsKeyArns: [KEY_ARN]
---
# AWS's Glue client for Hive makes only the calls that are granted.
apiVersion: emr.crossplane.io/v1alpha1
kind: SparkJob
metadata: {name: glue, namespace: sales}
spec:
  entryPoint: s3://BUCKET/jobs/probe.py
  args: [make-table, s3://BUCKET/trial/glue/]
  sparkConf:
    spark.sql.catalogImplementation: hive
    spark.hadoop.hive.metastore.client.factory.class: com.amazonaws.glue.catalog.metastore.AWSGlueDataCatalogHiveClientFactory
  access:
    write: [s3://BUCKET/trial/glue/]
    glue: {write: [trial]}
---
# The SQL driver takes -hivevar, and the grant on a log group is enough.
apiVersion: emr.crossplane.io/v1alpha1
kind: SparkJob
metadata: {name: sql, namespace: sales}
spec:
  entryPoint: s3://BUCKET/jobs/probe.sql
  submitParameters: -hivevar greeting=hello
  logs:
    cloudWatch: {group: /emr/trial}
---
# EMR cancels a running job, and reports that.
apiVersion: emr.crossplane.io/v1alpha1
kind: SparkJob
metadata: {name: timeout, namespace: sales}
spec:
  entryPoint: s3://BUCKET/jobs/probe.py
  args: [never-end, s3://BUCKET/trial/timeout/]
  timeout: 5m
  access:
    write: [s3://BUCKET/trial/timeout/]
