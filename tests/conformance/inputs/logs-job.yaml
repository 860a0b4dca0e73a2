# A job whose logs go to a folder in S3, and to streams in CloudWatch.
apiVersion: awsblueprints.io/v1alpha1
kind: EMRContainer
metadata:
  name: nightly
  namespace: sales
spec:
  resourceConfig:
    region: eu-west-1
  eksOIDC: oidc.eks.eu-west-1.amazonaws.com/id/0F1E2D3C4B5A69788796A5B4C3D2E1F0
  jobParams:
    release: emr-7.14.0-latest
    sparkEntryPoint: s3://sales-code/jobs/nightly.py
    configurationOverrides:
      applicationConfiguration:
        - classification: spark-log4j2
          properties:
            rootLogger.level: warn
      monitoringConfiguration:
        s3MonitoringConfiguration:
          logUri: s3://sales-audit/spark/nightly
        cloudWatchMonitoringConfiguration:
          logGroupName: /sales/batch
          logStreamNamePrefix: nightly
