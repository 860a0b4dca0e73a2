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
