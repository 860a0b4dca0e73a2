# The starting settings of function-emr. Create them once, and keep your own copy from then on.
# As they stand, they grant nothing. docs/tasks/guardrails.md says what to add.
apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata:
  name: function-emr
data:
  # install.yaml installs provider-emr, so the function need not look for it.
  providers: {jobs: EMR}
# Uncomment these lines, and fill them in:
#
#   defaults:
#     eksOIDC: oidc.eks.eu-west-1.amazonaws.com/id/5C1D0E7B9A3F4628B0D4E6F8A1C3957E
#     awsAccountID: "111122223333"
#     region: eu-west-1
#     release: emr-7.14.0-latest
#     rolePrefix: prod # of each SparkRole's name in IAM; one for each control plane on the account
#     timeout: 6h
#     logs: {s3: "s3://acme-logs/$(namespace)/"}
#   guardrails:
#     permissionsBoundaryArn: arn:aws:iam::111122223333:policy/platform-boundary
#     allow:
#       - namespaces: [sales]
#         mode: ReadWrite # or ReadOnly
#         s3: ["s3://sales-data/"]
#         eksClusterNames: [data-platform]
#     # On a control plane with one team, this may stand in place of `allow`:
#     # unrestricted: true
