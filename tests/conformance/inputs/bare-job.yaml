# A first attempt: no release and no tags, AWS's sample from another region, and a value that was never filled in.
apiVersion: awsblueprints.io/v1alpha1
kind: EMRContainer
metadata: {name: first-attempt, namespace: research}
spec:
  resourceConfig: {region: eu-west-1, providerConfigName: research-account}
  eksOIDC: oidc.eks.eu-west-1.amazonaws.com/id/XXXX
  jobParams:
    virtualClusterId: r4t8w2y6a0c3e7g1j5l9n2q6s
    sparkEntryPoint: s3://us-east-1.elasticmapreduce/samples/estimate_pi.py
