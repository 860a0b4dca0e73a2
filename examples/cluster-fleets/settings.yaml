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
    allow:
    - namespaces: [analytics]
      subnetIds: [subnet-0a1b2c3d, subnet-4e5f6a7b]
      securityGroupIds: [sg-4e5f6a7b]
      mode: ReadWrite
      s3: ["s3://analytics-*"]
