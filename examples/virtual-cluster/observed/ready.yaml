# Generated from claim.yaml and settings.yaml by `UPDATE=1 cargo test`.
apiVersion: kubernetes.crossplane.io/v1alpha2
kind: Object
metadata:
  annotations:
    crossplane.io/composition-resource-name: role
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    crossplane.io/claim-name: emr
    crossplane.io/claim-namespace: analytics
    crossplane.io/composite: emr
  name: emr-deb6074e8711-role
spec:
  deletionPolicy: Delete
  forProvider:
    manifest:
      apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata:
        name: emr-containers-emr-deb6074e8711
        namespace: analytics
      rules:
      - apiGroups:
        - ""
        resources:
        - namespaces
        verbs:
        - get
      - apiGroups:
        - ""
        resources:
        - serviceaccounts
        - services
        - configmaps
        - events
        - pods
        - pods/log
        verbs:
        - get
        - list
        - watch
        - describe
        - create
        - edit
        - delete
        - deletecollection
        - annotate
        - patch
        - label
      - apiGroups:
        - ""
        resources:
        - secrets
        verbs:
        - create
        - patch
        - delete
        - watch
      - apiGroups:
        - ""
        resources:
        - persistentvolumeclaims
        verbs:
        - create
        - list
        - delete
        - patch
        - deletecollection
      - apiGroups:
        - apps
        resources:
        - statefulsets
        - deployments
        verbs:
        - get
        - list
        - watch
        - describe
        - create
        - edit
        - delete
        - annotate
        - patch
        - label
      - apiGroups:
        - batch
        resources:
        - jobs
        verbs:
        - get
        - list
        - watch
        - describe
        - create
        - edit
        - delete
        - annotate
        - patch
        - label
      - apiGroups:
        - extensions
        - networking.k8s.io
        resources:
        - ingresses
        verbs:
        - get
        - list
        - watch
        - describe
        - create
        - edit
        - delete
        - annotate
        - patch
        - label
      - apiGroups:
        - rbac.authorization.k8s.io
        resources:
        - roles
        - rolebindings
        verbs:
        - get
        - list
        - watch
        - describe
        - create
        - edit
        - delete
        - deletecollection
        - annotate
        - patch
        - label
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    manifest:
      apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata:
        name: emr-containers-emr-deb6074e8711
        namespace: analytics
      rules:
      - apiGroups:
        - ""
        resources:
        - namespaces
        verbs:
        - get
      - apiGroups:
        - ""
        resources:
        - serviceaccounts
        - services
        - configmaps
        - events
        - pods
        - pods/log
        verbs:
        - get
        - list
        - watch
        - describe
        - create
        - edit
        - delete
        - deletecollection
        - annotate
        - patch
        - label
      - apiGroups:
        - ""
        resources:
        - secrets
        verbs:
        - create
        - patch
        - delete
        - watch
      - apiGroups:
        - ""
        resources:
        - persistentvolumeclaims
        verbs:
        - create
        - list
        - delete
        - patch
        - deletecollection
      - apiGroups:
        - apps
        resources:
        - statefulsets
        - deployments
        verbs:
        - get
        - list
        - watch
        - describe
        - create
        - edit
        - delete
        - annotate
        - patch
        - label
      - apiGroups:
        - batch
        resources:
        - jobs
        verbs:
        - get
        - list
        - watch
        - describe
        - create
        - edit
        - delete
        - annotate
        - patch
        - label
      - apiGroups:
        - extensions
        - networking.k8s.io
        resources:
        - ingresses
        verbs:
        - get
        - list
        - watch
        - describe
        - create
        - edit
        - delete
        - annotate
        - patch
        - label
      - apiGroups:
        - rbac.authorization.k8s.io
        resources:
        - roles
        - rolebindings
        verbs:
        - get
        - list
        - watch
        - describe
        - create
        - edit
        - delete
        - deletecollection
        - annotate
        - patch
        - label
  conditions:
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    observedGeneration: 1
    reason: ReconcileSuccess
    status: "True"
    type: Synced
---
apiVersion: kubernetes.crossplane.io/v1alpha2
kind: Object
metadata:
  annotations:
    crossplane.io/composition-resource-name: role-binding
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    crossplane.io/claim-name: emr
    crossplane.io/claim-namespace: analytics
    crossplane.io/composite: emr
  name: emr-deb6074e8711-role-binding
spec:
  deletionPolicy: Delete
  forProvider:
    manifest:
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata:
        name: emr-containers-emr-deb6074e8711
        namespace: analytics
      roleRef:
        apiGroup: rbac.authorization.k8s.io
        kind: Role
        name: emr-containers-emr-deb6074e8711
      subjects:
      - apiGroup: rbac.authorization.k8s.io
        kind: User
        name: emr-containers
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    manifest:
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata:
        name: emr-containers-emr-deb6074e8711
        namespace: analytics
      roleRef:
        apiGroup: rbac.authorization.k8s.io
        kind: Role
        name: emr-containers-emr-deb6074e8711
      subjects:
      - apiGroup: rbac.authorization.k8s.io
        kind: User
        name: emr-containers
  conditions:
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    observedGeneration: 1
    reason: ReconcileSuccess
    status: "True"
    type: Synced
---
apiVersion: emrcontainers.aws.crossplane.io/v1alpha1
kind: VirtualCluster
metadata:
  annotations:
    crossplane.io/composition-resource-name: virtual-cluster
    crossplane.io/external-create-pending: "2024-01-01T00:00:00Z"
    crossplane.io/external-create-succeeded: "2024-01-01T00:00:00Z"
    crossplane.io/external-name: standin0virtualcluster001
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    crossplane.io/claim-name: emr
    crossplane.io/claim-namespace: analytics
    crossplane.io/composite: emr
  name: emr-deb6074e8711
spec:
  deletionPolicy: Delete
  forProvider:
    containerProvider:
      id: data-platform
      info:
        eksInfo:
          namespace: analytics
      type_: EKS
    region: eu-west-1
    tags:
      Team: analytics
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:emr-containers:eu-west-1:111122223333:/virtualclusters/standin0virtualcluster001
    id: standin0virtualcluster001
    name: emr-deb6074e8711
  conditions:
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    observedGeneration: 1
    reason: ReconcileSuccess
    status: "True"
    type: Synced
