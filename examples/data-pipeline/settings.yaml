# A boundary on every role, a tag on every resource, and `sales` may use its own buckets.
apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata:
  name: function-emr
data:
  providers: {jobs: EMR}
  defaults:
    region: eu-west-1
    awsAccountID: "111122223333"
    eksOIDC: oidc.eks.eu-west-1.amazonaws.com/id/5C1D0E7B9A3F4628B0D4E6F8A1C3957E
    release: emr-7.14.0-latest
    logs:
      s3: s3://acme-logs/$(namespace)/
  guardrails:
    permissionsBoundaryArn: arn:aws:iam::111122223333:policy/platform-boundary
    tags:
      ManagedBy: platform
    allow:
      - namespaces: [sales]
        mode: ReadWrite
        s3: ["s3://sales-*"]
