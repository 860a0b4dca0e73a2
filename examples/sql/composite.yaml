# Generated from claim.yaml and settings.yaml by `make generate`.
apiVersion: awsblueprints.io/v1alpha1
kind: XEMRContainer
metadata:
  labels:
    crossplane.io/claim-name: revenue-by-day
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: revenue-by-day
  name: revenue-by-day
spec:
  access:
    glue:
      write:
      - revenue
    write:
    - s3://sales-warehouse/
  claimRef:
    apiVersion: awsblueprints.io/v1alpha1
    kind: EMRContainer
    name: revenue-by-day
    namespace: sales
  jobParams:
    sparkConf:
      spark.hadoop.hive.metastore.client.factory.class: com.amazonaws.glue.catalog.metastore.AWSGlueDataCatalogHiveClientFactory
    sparkEntryPoint: s3://sales-code/revenue-by-day.sql
    sparkSubmitParameters: -hivevar day=2026-12-01
    virtualClusterId: p8d2f6h0j4l7n1s5u9w3a6c0e
  resourceConfig:
    region: eu-west-1
