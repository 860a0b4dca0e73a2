# Writes Iceberg tables in a Glue database, encrypted with a KMS key.
apiVersion: emr.crossplane.io/v1alpha1
kind: SparkJob
metadata:
  name: orders-mart
  namespace: sales
spec:
  entryPoint: s3://sales-jobs/orders_mart.py
  args: [--source, s3://sales-orders/2026/]
  timeout: 2h
  sparkConf:
    spark.jars: local:///usr/share/aws/iceberg/lib/iceberg-spark3-runtime.jar
    spark.sql.extensions: org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions
    spark.sql.catalog.lake: org.apache.iceberg.spark.SparkCatalog
    spark.sql.catalog.lake.catalog-impl: org.apache.iceberg.aws.glue.GlueCatalog
    spark.sql.catalog.lake.io-impl: org.apache.iceberg.aws.s3.S3FileIO
    spark.sql.catalog.lake.warehouse: s3://sales-lake/warehouse/
    spark.sql.catalog.lake.s3.sse.type: kms
    spark.sql.catalog.lake.s3.sse.key: arn:aws:kms:eu-west-1:111122223333:key/7b1f0c52-9d3e-4a68-b5c4-2e8f6a1d9c07
  access:
    read: [s3://sales-orders/2026/]
    write: [s3://sales-lake/warehouse/marts.db/]
    glue:
      write: [marts]
    kmsKeyArns:
      - arn:aws:kms:eu-west-1:111122223333:key/7b1f0c52-9d3e-4a68-b5c4-2e8f6a1d9c07
