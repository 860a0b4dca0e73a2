# What the platform knows, so that no claim has to say it, and what `sales` may reach.
apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata:
  name: function-emr
data:
  providers: {jobs: EMR}
  defaults:
    awsAccountID: "111122223333"
    eksOIDC: oidc.eks.eu-west-1.amazonaws.com/id/5C1D0E7B9A3F4628B0D4E6F8A1C3957E
    release: emr-7.14.0-latest
  guardrails:
    allow:
    - namespaces: [sales]
      mode: ReadWrite
      s3: ["s3://sales-*"]
      glueDatabases: [orders, revenue]
      kmsKeyArns: ["arn:aws:kms:eu-west-1:111122223333:key/7d3f1c52-8a64-4b09-9e27-c5a0f6b1d843"]
      virtualClusterIds: [p8d2f6h0j4l7n1s5u9w3a6c0e]
    - namespaces: [sales]
      mode: ReadOnly
      s3: ["s3://finance-rates/"]
