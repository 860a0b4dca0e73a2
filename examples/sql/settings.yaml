# `sales` may read its code, and write its own data and tables.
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
      mode: ReadOnly
      s3: ["s3://sales-code/"]
      virtualClusterIds: [p8d2f6h0j4l7n1s5u9w3a6c0e]
    - namespaces: [sales]
      mode: ReadWrite
      s3: ["s3://sales-warehouse/"]
      glueDatabases: [revenue]
