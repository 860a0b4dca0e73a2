apiVersion: meta.pkg.crossplane.io/v1
kind: Function
metadata:
  name: function-emr
  annotations:
    meta.crossplane.io/license: Apache-2.0
    meta.crossplane.io/description: Composes Spark jobs on Amazon EMR, with their IAM roles, policies and buckets.
spec:
  crossplane:
    version: ">=v1.18.0-0"
