# Generated from claim.yaml and settings.yaml by `make generate`.
apiVersion: awsblueprints.io/v1alpha1
kind: XEMRContainer
metadata:
  labels:
    crossplane.io/claim-name: clicks
    crossplane.io/claim-namespace: analytics
    crossplane.io/composite: clicks
  name: clicks
spec:
  claimRef:
    apiVersion: awsblueprints.io/v1alpha1
    kind: EMRContainer
    name: clicks
    namespace: analytics
  jobParams:
    sparkEntryPoint: s3://analytics-code/clicks.py
    virtualClusterId: k3v9q1x7m2c8b5n0z4r6t1w8y
  resourceConfig:
    region: eu-west-1
  resources:
  - inlined: |
      apiVersion: kafka.strimzi.io/v1beta2
      kind: KafkaTopic
      metadata:
        name: clicks
        labels:
          strimzi.io/cluster: events
      spec:
        partitions: 12
        config:
          retention.ms: 259200000
    name: topic
  - dependsOn:
    - topic
    manifest:
      apiVersion: v1
      data:
        topic: clicks
      kind: ConfigMap
    name: clicks-source
