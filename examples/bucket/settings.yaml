# The provider takes over any bucket that has the name, so limit the names.
apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata:
  name: function-emr
data:
  guardrails:
    allow:
    - namespaces: [sales]
      bucketNames: ["sales-*"]
