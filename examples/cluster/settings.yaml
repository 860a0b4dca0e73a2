# Where `sales` may launch, and where its programs are.
apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata:
  name: function-emr
data:
  guardrails:
    allow:
    - namespaces: [sales]
      subnetIds: [subnet-0a1b2c3d]
      securityGroupIds: [sg-0a1b2c3d]
      mode: ReadOnly
      s3: ["s3://sales-jobs/"]
