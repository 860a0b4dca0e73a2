# Generated from provider/core/src/api by `make generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusterwatches.containers.emr.crossplane.io
spec:
  group: containers.emr.crossplane.io
  names:
    categories:
    - crossplane
    - managed
    kind: ClusterWatch
    listKind: ClusterWatchList
    plural: clusterwatches
    singular: clusterwatch
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=='Synced')].status
      name: SYNCED
      type: string
    - jsonPath: .status.conditions[?(@.type=='Ready')].status
      name: READY
      type: string
    - jsonPath: .status.atProvider.state
      name: STATE
      type: string
    - jsonPath: .spec.forProvider.clusterId
      name: CLUSTER-ID
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Reports on one EMR cluster on EC2 and on some of its steps. It changes nothing in AWS, and neither does deleting it.
        properties:
          metadata:
            type: object
          spec:
            description: Reports on one EMR cluster on EC2 and on some of its steps. It changes nothing in AWS, and neither does deleting it.
            properties:
              forProvider:
                description: What to report on.
                properties:
                  clusterId:
                    description: The cluster's ID. For a namespaced ClusterWatch, the cluster must have the tag `emr.crossplane.io/namespace` with that namespace.
                    maxLength: 256
                    minLength: 1
                    type: string
                  region:
                    description: The AWS region, such as `eu-west-1`.
                    maxLength: 63
                    pattern: ^[a-z]+(-[a-z0-9]+)+$
                    type: string
                  stepIds:
                    description: The IDs of the steps to report on.
                    items:
                      maxLength: 256
                      minLength: 1
                      type: string
                    maxItems: 1024
                    type: array
                required:
                - region
                - clusterId
                type: object
              providerConfigRef:
                description: The ProviderConfig with the credentials. Without one, `default`.
                properties:
                  name:
                    description: Its name.
                    maxLength: 253
                    pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                    type: string
                required:
                - name
                type: object
            required:
            - forProvider
            type: object
          status:
            description: What the provider knows of the cluster.
            properties:
              atProvider:
                description: |-
                  What EMR said when it was last asked. It may be out of date while `Synced` is False.

                  It is read every 30 seconds by default, until all has ended. That slows beyond 15 clusters in an account and region, or 7 with active steps, and while AWS refuses the call.
                properties:
                  id:
                    description: Its ID.
                    type: string
                  state:
                    description: "`STARTING`, `BOOTSTRAPPING`, `RUNNING`, `WAITING` or `TERMINATING`. It ends as `TERMINATED` or `TERMINATED_WITH_ERRORS`."
                    type: string
                  stateChangeReason:
                    description: Why it is in that state.
                    properties:
                      code:
                        description: The kind of reason, such as `USER_REQUEST` or `BOOTSTRAP_FAILURE`.
                        type: string
                      message:
                        description: EMR's words, without the values of the cluster's configurations.
                        type: string
                    type: object
                  steps:
                    description: The steps of `stepIds`, in that order.
                    items:
                      description: A step in EMR.
                      properties:
                        id:
                          description: Its ID.
                          type: string
                        logFile:
                          description: Where EMR found the cause of its failure.
                          type: string
                        reason:
                          description: Why it failed or was cancelled, in EMR's words, without its arguments and the cluster's configurations.
                          type: string
                        state:
                          description: "`PENDING`, `RUNNING` or `CANCEL_PENDING` while it is active. It ends as `COMPLETED`, `FAILED`, `CANCELLED` or `INTERRUPTED`, or as `LOST` if EMR will never say how."
                          type: string
                      required:
                      - id
                      - state
                      type: object
                    type: array
                type: object
              conditions:
                description: "`Ready` says whether the cluster takes work, and `Synced` whether the provider can read it."
                items:
                  description: One aspect of an object's state.
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                    message:
                      description: Why, and what to do about it.
                      type: string
                    observedGeneration:
                      description: The `metadata.generation` that this describes.
                      type: integer
                    reason:
                      description: Why, in one word.
                      type: string
                    status:
                      description: "`True` or `False`."
                      type: string
                    type:
                      description: Which aspect it is.
                      type: string
                  required:
                  - type
                  - status
                  - reason
                  - lastTransitionTime
                  type: object
                type: array
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
