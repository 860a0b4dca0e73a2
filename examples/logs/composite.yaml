# Generated from claim.yaml and settings.yaml by `make generate`.
apiVersion: awsblueprints.io/v1alpha1
kind: XEMRContainer
metadata:
  labels:
    crossplane.io/claim-name: refunds
    crossplane.io/claim-namespace: sales
    crossplane.io/composite: refunds
  name: refunds
spec:
  claimRef:
    apiVersion: awsblueprints.io/v1alpha1
    kind: EMRContainer
    name: refunds
    namespace: sales
  jobParams:
    configurationOverrides:
      applicationConfiguration:
      - classification: spark-defaults
        properties:
          spark.executor.memory: 4G
      - classification: spark-log4j2
        properties:
          rootLogger.level: warn
      monitoringConfiguration:
        cloudWatchMonitoringConfiguration:
          logGroupName: /emr/sales
          logStreamNamePrefix: refunds
        s3MonitoringConfiguration:
          logUri: s3://platform-logs/emr/sales/
    sparkEntryPoint: s3://sales-code/refunds.py
    virtualClusterId: p8d2f6h0j4l7n1s5u9w3a6c0e
  resourceConfig:
    region: eu-west-1
