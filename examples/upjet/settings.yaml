# IAM and S3 go to provider-upjet-aws. The JobRun goes to provider-emr, so provider-aws is not needed.
apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata:
  name: function-emr
data:
  providers:
    aws: Upjet
    jobs: EMR
  defaults:
    eksOIDC: oidc.eks.eu-west-1.amazonaws.com/id/5C1D0E7B9A3F4628B0D4E6F8A1C3957E
  guardrails:
    allow:
    - namespaces: [analytics]
      virtualClusterIds: [k3v9q1x7m2c8b5n0z4r6t1w8y]
