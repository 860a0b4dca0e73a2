# A job that is a file of SQL, with a variable for it.
apiVersion: awsblueprints.io/v1alpha1
kind: EMRContainer
metadata:
  name: totals
  namespace: sales
spec:
  resourceConfig:
    region: eu-west-1
  eksOIDC: oidc.eks.eu-west-1.amazonaws.com/id/0F1E2D3C4B5A69788796A5B4C3D2E1F0
  jobParams:
    release: emr-7.14.0-latest
    sparkEntryPoint: s3://sales-code/queries/totals.sql
    sparkSubmitParameters: -hivevar day=2024-02-29 --conf spark.executor.instances=2
