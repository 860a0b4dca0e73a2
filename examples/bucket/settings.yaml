# The provider takes over any bucket that has the name, so a name needs an entry.
apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata:
  name: function-emr
data:
  guardrails:
    allow:
    - namespaces: [sales]
      bucketNames: ["sales-*"]
