# What kube-state-metrics needs to read for kube-state-metrics.yaml. Put its own service account in `subjects`.
#
# The account can then read every composite and JobRun, with their arguments. No series has more of
# them than names, states and times.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: function-emr-metrics
rules:
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [list, watch]
  - apiGroups: [emr.crossplane.io]
    resources: [xemrclusters, xemrvirtualclusters, xsparkjobs, xsparkroles]
    verbs: [list, watch]
  - apiGroups: [awsblueprints.io]
    resources: [xemrcontainers, xiampolicies, xirsas, xobjectstorages]
    verbs: [list, watch]
  - apiGroups: [emr.m.crossplane.io]
    resources: [emrclusters, emrvirtualclusters, sparkjobs, sparkroles]
    verbs: [list, watch]
  - apiGroups: [containers.emr.crossplane.io, containers.emr.m.crossplane.io]
    resources: [jobruns]
    verbs: [list, watch]
  - apiGroups: [pkg.crossplane.io]
    resources: [functions, providers]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: function-emr-metrics
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: function-emr-metrics
subjects:
  - kind: ServiceAccount
    namespace: monitoring
    name: kube-state-metrics
