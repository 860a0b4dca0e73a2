# Generated from claim.yaml and settings.yaml by `make generate`.
apiVersion: emr.crossplane.io/v1alpha1
kind: XSparkJob
metadata:
  labels:
    crossplane.io/claim-name: orders-mart
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: orders-mart
  name: orders-mart
spec:
  access:
    glue:
      write:
      - marts
    kmsKeyArns:
    - arn:aws:kms:eu-west-1:111122223333:key/7b1f0c52-9d3e-4a68-b5c4-2e8f6a1d9c07
    read:
    - s3://sales-orders/2026/
    write:
    - s3://sales-lake/warehouse/marts.db/
  args:
  - --source
  - s3://sales-orders/2026/
  claimRef:
    apiVersion: emr.crossplane.io/v1alpha1
    kind: SparkJob
    name: orders-mart
    namespace: sales
  entryPoint: s3://sales-jobs/orders_mart.py
  sparkConf:
    spark.jars: local:///usr/share/aws/iceberg/lib/iceberg-spark3-runtime.jar
    spark.sql.catalog.lake: org.apache.iceberg.spark.SparkCatalog
    spark.sql.catalog.lake.catalog-impl: org.apache.iceberg.aws.glue.GlueCatalog
    spark.sql.catalog.lake.io-impl: org.apache.iceberg.aws.s3.S3FileIO
    spark.sql.catalog.lake.s3.sse.key: arn:aws:kms:eu-west-1:111122223333:key/7b1f0c52-9d3e-4a68-b5c4-2e8f6a1d9c07
    spark.sql.catalog.lake.s3.sse.type: kms
    spark.sql.catalog.lake.warehouse: s3://sales-lake/warehouse/
    spark.sql.extensions: org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions
  timeout: 2h
