# Crossplane does not upgrade a dependency, so the Function is here too, under the name that
# Crossplane would give it.
apiVersion: pkg.crossplane.io/v1
kind: Function
metadata:
  name: FUNCTION
spec:
  package: REPOSITORY/function-emr:VERSION
---
apiVersion: pkg.crossplane.io/v1
kind: Configuration
metadata:
  name: configuration-emr
spec:
  package: REPOSITORY/configuration-emr:VERSION
