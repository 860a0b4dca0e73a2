# A file of SQL, which goes to EMR's SQL driver. It takes no arguments, so it reads the day as `${day}`.
apiVersion: awsblueprints.io/v1alpha1
kind: EMRContainer
metadata:
  name: revenue-by-day
  namespace: sales
spec:
  resourceConfig:
    region: eu-west-1
  jobParams:
    virtualClusterId: p8d2f6h0j4l7n1s5u9w3a6c0e
    sparkEntryPoint: s3://sales-code/revenue-by-day.sql
    sparkSubmitParameters: -hivevar day=2026-12-01
    sparkConf:
      spark.hadoop.hive.metastore.client.factory.class: com.amazonaws.glue.catalog.metastore.AWSGlueDataCatalogHiveClientFactory
  access:
    write: [s3://sales-warehouse/]
    glue:
      write: [revenue]
