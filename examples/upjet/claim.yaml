# The same claim serves either provider. settings.yaml chooses.
apiVersion: awsblueprints.io/v1alpha1
kind: EMRContainer
metadata:
  name: wordcount
  namespace: analytics
spec:
  resourceConfig:
    region: eu-west-1
  eksOIDC: oidc.eks.eu-west-1.amazonaws.com/id/5C1D0E7B9A3F4628B0D4E6F8A1C3957E
  jobParams:
    virtualClusterId: k3v9q1x7m2c8b5n0z4r6t1w8y
    release: emr-7.14.0-latest
    sparkEntryPoint: s3://eu-west-1.elasticmapreduce/emr-containers/samples/wordcount/scripts/wordcount.py
    sparkConf:
      spark.executor.instances: 2
      spark.executor.memory: 2G
