apiVersion: meta.pkg.crossplane.io/v1
kind: Configuration
metadata:
  name: configuration-emr
  annotations:
    meta.crossplane.io/license: Apache-2.0
    meta.crossplane.io/description: The XRDs and Compositions for Spark jobs on Amazon EMR, served by function-emr.
spec:
  crossplane:
    version: ">=v1.18.0-0"
  dependsOn:
    # scripts/package fills these in. The version is exact, because the API server refuses a status
    # field that a newer function writes and these XRDs lack.
    - function: REPOSITORY/function-emr
      version: VERSION
