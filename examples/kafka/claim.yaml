# A streaming job that brings its topic, and starts once the topic is Ready.
apiVersion: awsblueprints.io/v1alpha1
kind: EMRContainer
metadata:
  name: clicks
  namespace: analytics
spec:
  resourceConfig:
    region: eu-west-1
  jobParams:
    virtualClusterId: k3v9q1x7m2c8b5n0z4r6t1w8y
    sparkEntryPoint: s3://analytics-code/clicks.py
  resources:
    - name: topic
      inlined: |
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
    - name: clicks-source
      dependsOn: [topic]
      manifest:
        apiVersion: v1
        kind: ConfigMap
        data:
          topic: clicks
