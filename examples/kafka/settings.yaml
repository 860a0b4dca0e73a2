# Jobs in `analytics` may bring Kafka topics and ConfigMaps.
apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata:
  name: function-emr
data:
  providers: {jobs: EMR}
  defaults:
    awsAccountID: "111122223333"
    eksOIDC: oidc.eks.eu-west-1.amazonaws.com/id/5C1D0E7B9A3F4628B0D4E6F8A1C3957E
    release: emr-7.14.0-latest
  guardrails:
    allow:
      - namespaces: [analytics]
        mode: ReadOnly
        s3: ["s3://analytics-code/"]
        virtualClusterIds: [k3v9q1x7m2c8b5n0z4r6t1w8y]
        kinds:
          - {apiVersion: kafka.strimzi.io/v1beta2, kind: KafkaTopic, ready: Ready}
          - {apiVersion: v1, kind: ConfigMap}
