# What a team needs in its namespace. Give it with a RoleBinding.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: emr-tenant
rules:
  - apiGroups: [emr.m.crossplane.io]
    resources: [emrclusters, emrvirtualclusters, sparkjobs, sparkroles]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  - apiGroups: ["", events.k8s.io]
    resources: [events]
    verbs: [get, list, watch]
  - apiGroups: [containers.emr.m.crossplane.io]
    resources: [clusterwatches, jobruns]
    verbs: [get, list, watch]
  - apiGroups: [cloudformation.aws.m.upbound.io]
    resources: [stacks]
    verbs: [get, list, watch]
  - apiGroups: [emrcontainers.aws.m.upbound.io]
    resources: [virtualclusters]
    verbs: [get, list, watch]
  - apiGroups: [iam.aws.m.upbound.io]
    resources: [instanceprofiles, policies, rolepolicyattachments, roles]
    verbs: [get, list, watch]
  - apiGroups: [s3.aws.m.upbound.io]
    resources: [bucketownershipcontrols, bucketpublicaccessblocks, buckets, bucketserversideencryptionconfigurations]
    verbs: [get, list, watch]
