# Generated from function/core/src/api by `make generate`. Do not edit.
apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata:
  name: xemrvirtualclusters.emr.crossplane.io
spec:
  claimNames:
    kind: EMRVirtualCluster
    plural: emrvirtualclusters
  defaultCompositionRef:
    name: virtual-cluster.emr.crossplane.io
  group: emr.crossplane.io
  names:
    kind: XEMRVirtualCluster
    plural: xemrvirtualclusters
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=='Valid')].status
      name: VALID
      type: string
    - jsonPath: .status.virtualClusterId
      name: CLUSTER-ID
      type: string
    name: v1alpha1
    referenceable: true
    schema:
      openAPIV3Schema:
        description: An EMR virtual cluster for the claim's namespace, with the RBAC that EMR needs there. The namespace's jobs run in it.
        properties:
          spec:
            description: An EMR virtual cluster for the claim's namespace, with the RBAC that EMR needs there. The namespace's jobs run in it.
            properties:
              eksClusterName:
                description: |-
                  The name or ARN of the EKS cluster that has the namespace. Its name must be in the allow-list's `eksClusterNames`.

                  A namespace takes one virtual cluster, which cannot move. A later change of this field or the region is ignored, with a warning.

                  The namespaced kind makes its RoleBinding in the cluster that Crossplane runs in. For any other EKS cluster, give EMR access there yourself.
                type: string
              providerConfigName:
                description: The ProviderConfig to use. If absent, the platform's default, or else `default`.
                type: string
              region:
                description: The AWS region. If absent, the platform's default.
                type: string
              tags:
                additionalProperties:
                  type: string
                description: Tags for the virtual cluster. The platform's own tags win over these.
                type: object
            required:
            - eksClusterName
            type: object
          status:
            description: The virtual cluster, once it is Ready.
            properties:
              deleting:
                description: The composed resources that are being deleted. Each is listed until its provider has finished with it.
                items:
                  description: A composed resource that is being deleted.
                  properties:
                    apiVersion:
                      description: Its API group and version.
                      type: string
                    key:
                      description: Its key in the Composition.
                      type: string
                    kind:
                      description: Its kind.
                      type: string
                    name:
                      description: Its name.
                      type: string
                    uid:
                      description: Its uid, which tells it from a later object of the same name.
                      type: string
                  type: object
                type: array
              findings:
                description: Every problem that the function can see, blocking ones first.
                items:
                  description: A problem with the claim, the settings or a composed resource. Status has the first 100, and the condition `Valid` the first 20.
                  properties:
                    check:
                      description: The name of the check that found it.
                      type: string
                    field:
                      description: The path of the field that causes it. Outside the claim, it begins with `settings.`, `environment.`, `input.`, `context[KEY]` or `resources[KEY]`.
                      type: string
                    level:
                      description: |-
                        Whether it holds the claim.

                        - `Block`: Nothing new is made until it is mended. What exists is kept.
                        - `Warn`: It is reported, and the claim goes on.
                        - `Ignore`: It is not reported.
                      enum:
                      - Block
                      - Warn
                      - Ignore
                      type: string
                    message:
                      description: What is wrong, and the fix.
                      type: string
                  required:
                  - level
                  - field
                  - check
                  - message
                  type: object
                type: array
              virtualClusterId:
                description: The virtual cluster's ID.
                type: string
            type: object
        type: object
    served: true
