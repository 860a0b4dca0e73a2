# No defaults and no guardrails. The object must exist all the same.
apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata:
  name: function-emr
data: {}
