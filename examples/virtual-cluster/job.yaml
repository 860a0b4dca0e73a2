# With a virtual cluster in the namespace, this is a whole job.
apiVersion: awsblueprints.io/v1alpha1
kind: EMRContainer
metadata:
  name: wordcount
  namespace: analytics
spec:
  resourceConfig:
    region: eu-west-1
  jobParams:
    sparkEntryPoint: s3://eu-west-1.elasticmapreduce/emr-containers/samples/wordcount/scripts/wordcount.py
