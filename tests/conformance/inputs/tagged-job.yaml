# A job with tags and a boundary of its own. It has no release, and its issuer was never filled in.
apiVersion: awsblueprints.io/v1alpha1
kind: EMRContainer
metadata: {name: invoices, namespace: billing}
spec:
  compositionRef: {name: job-run.emr-containers.awsblueprints.io}
  permissionsBoundaryArn: arn:aws:iam::123456789012:policy/billing-limits
  eksOIDC: oidc.eks.ap-southeast-2.amazonaws.com/id/0000XXXX0000
  resourceConfig:
    region: ap-southeast-2
    providerConfigName: billing-account
    tags: [{key: Owner, value: billing}, {key: CostCenter, value: "4711"}]
  jobParams:
    virtualClusterId: b7d1f5h9k3m6p0r4t8v2x5z9c
    sparkEntryPoint: s3://ap-southeast-2.elasticmapreduce/samples/estimate_pi.py
    sparkSubmitParameters: --conf spark.sql.shuffle.partitions=8
