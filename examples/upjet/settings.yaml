# IAM and S3 go to provider-upjet-aws. The JobRun still needs provider-aws.
apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata:
  name: function-emr
data:
  providers:
    aws: Upjet
