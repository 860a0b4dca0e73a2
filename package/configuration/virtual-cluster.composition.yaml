# The name and labels are those of awslabs/crossplane-on-eks, so its claims apply unchanged.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: virtual-cluste.emr-containers.awsblueprints.io # so spelt there
  labels:
    awsblueprints.io/environment: dev
    awsblueprints.io/type: virtual-cluster
spec:
  compositeTypeRef:
    apiVersion: awsblueprints.io/v1alpha1
    kind: XEMRContainer
  mode: Pipeline
  pipeline:
    - step: emr
      functionRef:
        name: function-emr
      input:
        apiVersion: emr.fn.crossplane.io/v1beta1
        kind: Input
        compose: VirtualCluster
        settingsFrom: function-emr
