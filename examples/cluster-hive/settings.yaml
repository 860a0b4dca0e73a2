# The secret and the key need an entry, like the data.
apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata:
  name: function-emr
data:
  guardrails:
    permissionsBoundaryArn: arn:aws:iam::111122223333:policy/platform-boundary
    allow:
      - namespaces: [sales]
        subnetIds: [subnet-0a1b2c3d]
        securityGroupIds: [sg-0a1b2c3d]
        mode: ReadWrite
        s3: ["s3://sales-*"]
        secretArns: ["arn:aws:secretsmanager:eu-west-1:111122223333:secret:sales/*"]
        kmsKeyArns: ["arn:aws:kms:eu-west-1:111122223333:key/0f8e2b6c-4d1a-4c7e-9b35-a6d2c8e01f47"]
