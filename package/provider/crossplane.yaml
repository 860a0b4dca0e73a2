apiVersion: meta.pkg.crossplane.io/v1
kind: Provider
metadata:
  name: provider-emr
  annotations:
    meta.crossplane.io/license: Apache-2.0
    meta.crossplane.io/description: Runs a job on Amazon EMR on EKS exactly once, and reports on EMR clusters on EC2.
# It must not declare the capability safe-start, or Crossplane 2 runs no pod until a kind is activated.
spec:
  crossplane:
    version: ">=v1.18.0-0"
