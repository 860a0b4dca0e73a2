# Generated from claim.yaml and settings.yaml by `make generate`.
apiVersion: awsblueprints.io/v1alpha1
kind: XEMRContainer
metadata:
  labels:
    crossplane.io/claim-name: wordcount
    crossplane.io/claim-namespace: analytics
    crossplane.io/composite: wordcount
  name: wordcount
spec:
  claimRef:
    apiVersion: awsblueprints.io/v1alpha1
    kind: EMRContainer
    name: wordcount
    namespace: analytics
  eksOIDC: oidc.eks.eu-west-1.amazonaws.com/id/5C1D0E7B9A3F4628B0D4E6F8A1C3957E
  jobParams:
    release: emr-7.14.0-latest
    sparkConf:
      spark.executor.instances: 2
      spark.executor.memory: 2G
    sparkEntryPoint: s3://eu-west-1.elasticmapreduce/emr-containers/samples/wordcount/scripts/wordcount.py
    virtualClusterId: k3v9q1x7m2c8b5n0z4r6t1w8y
  resourceConfig:
    region: eu-west-1
