# Both roles get the boundary. The cluster and its instances start with the tags.
apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata:
  name: function-emr
data:
  defaults:
    awsAccountID: "111122223333"
  guardrails:
    permissionsBoundaryArn: arn:aws:iam::111122223333:policy/platform-boundary
    rolePath: /data/
    tags: {ManagedBy: platform}
    requiredTags: [{key: CostCenter}]
