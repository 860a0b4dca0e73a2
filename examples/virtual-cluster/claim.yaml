# Onboards a namespace: EMR's Role and RoleBinding, and then a virtual cluster.
apiVersion: awsblueprints.io/v1alpha1
kind: EMRContainer
metadata:
  name: emr
  namespace: analytics
spec:
  compositionSelector:
    matchLabels:
      awsblueprints.io/environment: dev
      awsblueprints.io/type: virtual-cluster
  resourceConfig:
    region: eu-west-1
    tags:
      - {key: Team, value: analytics}
  eksClusterName: data-platform
