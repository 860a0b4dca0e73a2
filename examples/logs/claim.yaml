# A job whose logs go to S3 and to CloudWatch Logs. Its role is granted both places, and its status
# says where the driver's output is.
apiVersion: awsblueprints.io/v1alpha1
kind: EMRContainer
metadata:
  name: refunds
  namespace: sales
spec:
  resourceConfig:
    region: eu-west-1
  jobParams:
    virtualClusterId: p8d2f6h0j4l7n1s5u9w3a6c0e
    sparkEntryPoint: s3://sales-code/refunds.py
    configurationOverrides:
      applicationConfiguration:
      - classification: spark-defaults
        properties:
          spark.executor.memory: 4G
      - classification: spark-log4j2
        properties:
          rootLogger.level: warn
      monitoringConfiguration:
        s3MonitoringConfiguration:
          logUri: s3://platform-logs/emr/sales/
        cloudWatchMonitoringConfiguration:
          logGroupName: /emr/sales
          logStreamNamePrefix: refunds
